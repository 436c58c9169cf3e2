package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/expect"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

const siteFileFormat = "expect"

// addBaselineFlags adds the two uses of a healthy run: judging against one, and writing a site file from one.
func addBaselineFlags(cmd *cobra.Command, out *output, files *doctor.SiteFiles) {
	cmd.Flags().Var((*fileName)(&files.Baseline), "baseline",
		"judge against the earlier run in this `file`: a bundle, or a report from -o json")
	write := func(w io.Writer, r *diagnosis.Report, _ render.Options) error { return writeSiteFile(cmd, w, r) }
	out.offer(cmd, render.Format{Name: siteFileFormat, Write: write})
}

// writeSiteFile keeps the verdict's exit status, and says on standard error what the report would have shown.
func writeSiteFile(cmd *cobra.Command, w io.Writer, r *diagnosis.Report) error {
	text, err := expect.Describe(r)
	if errors.Is(err, expect.ErrUnhealthy) {
		printError(cmd.ErrOrStderr(), err)
		return nil
	}
	if err != nil {
		return err
	}
	if r.Verdict.Status == diagnosis.StatusWarning {
		printError(cmd.ErrOrStderr(), fmt.Errorf("review the file, as this host has a warning: %s", r.Verdict.Summary))
	}
	_, err = w.Write(text)
	return err
}
