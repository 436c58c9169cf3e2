package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/demo"
)

func init() { commands = append(commands, newDemoCommand) }

func newDemoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo [NAME]",
		Short: "Show the report on a recorded fault",
		Long: `Demo runs the real checks on facts that were recorded from a faulty NFS/RDMA mount. It needs no root,
no RDMA and no network, looks at nothing on this host, and exits with status 0.
Without a NAME it shows ` + demo.Default.Name + `.`,
		Example: `  nfsrdma-doctor demo
  nfsrdma-doctor demo --list
  nfsrdma-doctor demo slow-disk -v
  nfsrdma-doctor demo outage -o html > report.html`,
		Args:              arguments(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(demoNames(), cobra.ShellCompDirectiveNoFileComp),
	}
	out := addOutputFlags(cmd)
	list := cmd.Flags().Bool("list", false, "list the recordings")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *list && (len(args) > 0 || cmd.Flags().Changed("output")):
			return usageError(cmd, errors.New("--list takes no NAME and no -o"))
		case *list:
			return listDemos(cmd.OutOrStdout())
		case len(args) == 0:
			return showDemo(cmd, out, demo.Default)
		}
		recording, found := demo.Find(args[0])
		if !found {
			return fmt.Errorf("no recording is called %q; there are %s", args[0], strings.Join(demoNames(), ", "))
		}
		return showDemo(cmd, out, recording)
	}
	return cmd
}

func demoNames() (names []string) {
	for _, r := range demo.Recordings {
		names = append(names, r.Name)
	}
	return names
}

func listDemos(to io.Writer) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	for _, r := range demo.Recordings {
		command, _, _ := strings.Cut(r.Command, " ")
		fmt.Fprintf(table, "%s\t%s\t%s\n", r.Name, command, r.Fault)
	}
	return table.Flush()
}

func showDemo(cmd *cobra.Command, out *output, recording demo.Recording) error {
	hosts, err := recording.Hosts()
	if err != nil {
		return err
	}
	report := doctor.Judge(hosts...)
	report.Notice = strings.TrimSpace(recording.Notice() + " " + report.Notice)
	return out.print(cmd, report)
}
