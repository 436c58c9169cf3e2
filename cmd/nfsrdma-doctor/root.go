package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// commands holds the constructor of each subcommand. A command's file adds its own, in init.
var commands []func() *cobra.Command

func newRootCommand() *cobra.Command {
	root := asGroup(&cobra.Command{
		Use:   "nfsrdma-doctor",
		Short: "Find the layer that breaks NFS over RDMA",
		Long: `nfsrdma-doctor walks the stack under an NFS/RDMA mount from the adapter up, or reads logs
offline, and names the layer at fault, with evidence and a fix.

Exit status: 0 ok, 1 warning, 2 fault, 3 could not tell (also bad usage and bad input).`,
		Example: `  nfsrdma-doctor diagnose /mnt/ib
  dmesg | nfsrdma-doctor analyze -
  nfsrdma-doctor demo`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	})
	root.SetFlagErrorFunc(usageError)
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		asGroup(completion)
	}
	return root
}

// asGroup makes a command that only holds others fail on a missing or mistyped subcommand. Cobra
// would print help and succeed, which a runbook reads as "healthy".
func asGroup(group *cobra.Command) *cobra.Command {
	group.SuggestionsMinimumDistance = 2
	group.Args = cobra.ArbitraryArgs
	group.FParseErrWhitelist.UnknownFlags = true // they belong to the command that was meant
	group.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			cmd.SetOut(cmd.ErrOrStderr())
			_ = cmd.Help()
			return exitStatus(diagnosis.StatusUnknown.ExitCode())
		}
		if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
			return fmt.Errorf("unknown command %q; did you mean %q?", args[0], similar[0])
		}
		return usageError(cmd, fmt.Errorf("unknown command %q", args[0]))
	}
	return group
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
}

// arguments accepts from least to most arguments (any number if most is negative), and otherwise
// shows the command's usage in one line.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}
