package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/changes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet/collect"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

func init() { commands = append(commands, newDiffCommand) }

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff BEFORE AFTER",
		Short: "List what changed between two runs, or between a good host and a bad one",
		Long: `Diff compares the kernel, firmware, MTU, rate, mount options, route, speeds and findings of two
runs, and puts first what is likeliest to matter. Counters, times and a host's own names are left out.

BEFORE and AFTER are bundles from --save or reports from -o json. One may be - for standard input.

Exit status: 0 nothing differs, 1 something does, 2 AFTER has a new fault, 3 could not compare.`,
		Example: `  nfsrdma-doctor diff last-week.tar.gz today.tar.gz
  nfsrdma-doctor diagnose /mnt/ib -o json | nfsrdma-doctor diff good-host.json -`,
		Args: arguments(2, 2),
	}
	writers := map[string]func(io.Writer, *changes.Comparison, render.Options) error{
		"text": render.ChangesText, "json": render.ChangesJSON,
	}
	format := cmd.Flags().StringP("output", "o", "text", "`format` of the comparison: text, json")
	_ = cmd.RegisterFlagCompletionFunc("output",
		cobra.FixedCompletions(slices.Sorted(maps.Keys(writers)), cobra.ShellCompDirectiveNoFileComp))

	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		write := writers[*format]
		switch {
		case write == nil:
			return fmt.Errorf("diff writes text and json, not %q", *format)
		case names[0] == input.Stdin && names[1] == input.Stdin:
			return errors.New("only one of the two runs can come from standard input")
		}
		comparison, err := interruptibly(cmd.Context(), func() (*changes.Comparison, error) {
			return compareRuns(cmd, names[0], names[1])
		})
		if err != nil {
			return err
		}
		var out output
		if err := write(cmd.OutOrStdout(), comparison, out.options(cmd.OutOrStdout())); err != nil {
			return err
		}
		return exitStatus(comparison.Status.ExitCode())
	}
	return cmd
}

func compareRuns(cmd *cobra.Command, first, second string) (*changes.Comparison, error) {
	before, err := readRun(cmd, first)
	if err != nil {
		return nil, err
	}
	after, err := readRun(cmd, second)
	if err != nil {
		return nil, err
	}
	comparison, err := changes.Between(before, after)
	if err != nil {
		return nil, err
	}
	comparison.Version, comparison.Before.Source, comparison.After.Source = version(), first, second
	return comparison, nil
}

func readRun(cmd *cobra.Command, name string) (*diagnosis.Report, error) {
	if name == input.Stdin {
		return collect.One(cmd.Context(), "standard input", cmd.InOrStdin(), doctor.Judge)
	}
	return collect.One(cmd.Context(), name, nil, doctor.Judge)
}
