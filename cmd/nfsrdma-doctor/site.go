package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
)

// addSiteFlags adds the flags that bring a site's own knowledge.
func addSiteFlags(cmd *cobra.Command) *doctor.SiteFiles {
	files := &doctor.SiteFiles{}
	flags := cmd.Flags()
	flags.Var((*fileName)(&files.Expect), "expect",
		"compare with what this YAML `file` declares healthy, and accept what it accepts")
	flags.Var((*fileName)(&files.Rules), "rules", "also recognise the log messages that this YAML `file` describes")
	return files
}

// fileName refuses the empty value that an unset shell variable leaves, which would check nothing.
type fileName string

func (n *fileName) String() string { return string(*n) }

func (*fileName) Type() string { return "string" }

func (n *fileName) Set(name string) error {
	if name == "" {
		return errors.New("the file's name is empty")
	}
	*n = fileName(name)
	return nil
}
