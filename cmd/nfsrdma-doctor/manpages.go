//go:build manpages

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// The packaging builds with this tag, so the product itself carries no Markdown converter for its man pages.
func init() { commands = append(commands, newManPagesCommand) }

func newManPagesCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "manpages DIRECTORY",
		Hidden: true,
		Args:   arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cmd.Root().DisableAutoGenTag = true
			header := &doc.GenManHeader{Section: "1", Source: version(), Manual: "nfsrdma-doctor manual"}
			return doc.GenManTree(cmd.Root(), header, args[0])
		},
	}
}
