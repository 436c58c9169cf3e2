package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/text"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/hostlist"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet/collect"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

func init() { commands = append(commands, newFleetCommand) }

func newFleetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fleet REPORT...",
		Short: "Compare the reports of many hosts",
		Long: `Fleet groups hosts by root cause, names those whose kernel, firmware, MTU, rate or mount options
differ from the rest, and says when one server, switch or link is the common factor.
It contacts no host.

A REPORT is a file of "diagnose -o json", a bundle, a folder of them, or - for standard input.
It may also be the output of clush, pdsh or srun --label; add 2>&1 to learn why a host failed.

A host whose report is missing, broken or old is listed, and makes the exit status 3 unless another has a fault.`,
		Example: `  clush -w 'node[01-64]' nfsrdma-doctor diagnose --passive -o json 2>&1 | nfsrdma-doctor fleet -
  nfsrdma-doctor fleet reports/ --hosts 'node[01-64]'`,
		Args: arguments(1, -1),
	}
	writers := map[string]func(io.Writer, *fleet.Comparison, render.Options) error{
		"text": render.FleetText, "json": render.FleetJSON,
	}
	var out output
	flags := cmd.Flags()
	format := flags.StringP("output", "o", "text", "`format` of the comparison: text, json")
	flags.BoolVarP(&out.verbose, "verbose", "v", false, "show each host's own words, and the fixes of warnings")
	lists := flags.StringArray("hosts", nil,
		"expect a report from each host of this `list`, such as node[01-64],login1")
	files := flags.StringArray("hosts-file", nil, "expect a report from each host in this `file`")
	_ = cmd.RegisterFlagCompletionFunc("output",
		cobra.FixedCompletions(slices.Sorted(maps.Keys(writers)), cobra.ShellCompDirectiveNoFileComp))

	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		write := writers[*format]
		if write == nil {
			return fmt.Errorf("fleet writes text and json, not %q: the other formats describe one host", *format)
		}
		roll, err := interruptibly(cmd.Context(), func() (fleet.Roll, error) {
			expected, err := expectedHosts(*lists, *files)
			if err != nil {
				return fleet.Roll{}, err
			}
			options := collect.Options{Inputs: inputs, Stdin: cmd.InOrStdin(), Expected: expected, Judge: doctor.Judge}
			return collect.Read(cmd.Context(), options), nil
		})
		if err != nil {
			return err
		}
		roll.Now = time.Now()
		comparison := fleet.Compare(roll)
		comparison.Version = version()
		if err := write(cmd.OutOrStdout(), comparison, out.options(cmd.OutOrStdout())); err != nil {
			return err
		}
		return exitStatus(comparison.Verdict.Status.ExitCode())
	}
	return cmd
}

func expectedHosts(lists, files []string) ([]string, error) {
	if len(lists)+len(files) == 0 {
		return nil, nil
	}
	for _, name := range files {
		content, err := readHostsFile(name)
		if err != nil {
			return nil, fmt.Errorf("--hosts-file: %w", err)
		}
		for line := range strings.FieldsFuncSeq(string(content), func(c rune) bool { return c == '\n' || c == '\r' }) {
			list, _, _ := strings.Cut(line, "#")
			lists = append(lists, list)
		}
	}
	hosts, err := hostlist.Expand(strings.Join(lists, " "))
	if err == nil && len(hosts) == 0 {
		// The command that was to list them has failed, and every missing host would go unnoticed.
		err = errors.New("the list of expected hosts is empty")
	}
	return hosts, err
}

func readHostsFile(name string) ([]byte, error) {
	const largest = 16 << 20
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, largest+1))
	if err != nil {
		return nil, err
	}
	if len(content) > largest {
		return nil, fmt.Errorf("%s is larger than %s", name, units.Exact(largest))
	}
	content, err = text.Decode(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return content, nil
}
