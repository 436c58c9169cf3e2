package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/render"
)

// evidence holds the flags of every command whose facts can be handed on.
type evidence struct {
	cmd *cobra.Command
	// judge turns facts into a report. A bundle gets the same verdict only if this adds nothing to doctor.Judge.
	judge func(...*facts.Host) *diagnosis.Report
	// destination is nil without --save.
	destination *doctor.Destination
}

// addEvidenceFlags takes the command's PreRunE, to refuse a bad FILE before the run.
func addEvidenceFlags(cmd *cobra.Command) *evidence {
	e := &evidence{cmd: cmd, judge: doctor.Judge}
	name := cmd.Flags().String("save", "", "keep the facts, the raw sources and the report in this `file` (.tar.gz), for 'analyze'")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) (err error) {
		switch {
		case !cmd.Flags().Changed("save"):
		case *name == "" || strings.HasPrefix(*name, "-") || strings.HasSuffix(*name, "/"):
			err = errors.New("--save needs the name of a file, such as client.tar.gz")
		default:
			e.destination, err = doctor.FindDestination(cmd.Context(), *name)
		}
		return err
	}
	return e
}

// conclude judges the hosts, prints the report, saves the bundle and returns the exit status.
func (e *evidence) conclude(out *output, hosts ...*facts.Host) error {
	status := out.conclude(e.cmd, e.report(hosts...))
	if err := e.save(hosts...); err != nil {
		return err
	}
	return status
}

// report judges the hosts, for showing.
func (e *evidence) report(hosts ...*facts.Host) *diagnosis.Report { return e.judge(hosts...) }

// save does nothing without --save. It ends within seconds, and works after an interrupt too.
func (e *evidence) save(hosts ...*facts.Host) error {
	if e.destination == nil {
		return nil
	}
	ctx := context.WithoutCancel(e.cmd.Context())
	report := e.report(hosts...)
	report.Version = version()
	var text, data bytes.Buffer
	if err := errors.Join(render.Text(&text, report, render.Options{Verbose: true}), render.JSON(&data, report, render.Options{})); err != nil {
		return err
	}
	files := []bundle.File{{Name: "report.txt", Content: text.Bytes()}, {Name: "report.json", Content: data.Bytes()}}
	files = append(files, doctor.RawSources(ctx, hosts[0])...)
	archive, err := bundle.Bundle{Version: version(), Command: e.cmd.CommandPath(), Saved: time.Now(), Hosts: report.Facts}.Pack(files...)
	if err != nil {
		return err
	}

	saved, err := e.destination.Save(ctx, archive, hosts)
	if err != nil {
		return err
	}
	message := "Saved " + saved.Name
	if saved.Diverted != nil {
		message += fmt.Sprintf(" in place of %s: %v", e.destination.Name, saved.Diverted)
	}
	fmt.Fprintln(e.cmd.ErrOrStderr(), render.Safe(message))
	return nil
}
