package main

import (
	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/demo"
)

func init() { commands = append(commands, newDemoCommand) }

func newDemoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Show the report on a recorded fault",
		Long: `Demo runs the real checks on facts that were recorded from a faulty NFS/RDMA mount. It needs no root,
no RDMA and no network, looks at nothing on this host, and exits with status 0.`,
		Example: `  nfsrdma-doctor demo
  nfsrdma-doctor demo -v
  nfsrdma-doctor demo -o html > report.html`,
		Args: arguments(0, 0),
	}
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		hosts, err := demo.Hosts()
		if err != nil {
			return err
		}
		report := doctor.Judge(hosts...)
		report.Notice = demo.Notice
		return out.print(cmd, report)
	}
	return cmd
}
