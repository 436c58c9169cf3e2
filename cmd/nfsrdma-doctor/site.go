package main

import (
	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/doctor"
)

// addSiteFlags adds the flags that bring a site's own knowledge.
func addSiteFlags(cmd *cobra.Command) *doctor.SiteFiles {
	files := &doctor.SiteFiles{}
	cmd.Flags().StringVar(&files.Expect, "expect", "", "compare with what this YAML `file` declares healthy, and accept what it accepts")
	cmd.Flags().StringVar(&files.Rules, "rules", "", "also recognise the log messages that this YAML `file` describes")
	return files
}
