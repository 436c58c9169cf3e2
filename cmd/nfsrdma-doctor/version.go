package main

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
)

// release is set by the linker in packaged builds.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func init() { commands = append(commands, newVersionCommand) }

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Show the version, and whether this build can send RDMA traffic here",
		Args:  arguments(0, 0),
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "nfsrdma-doctor %s (%s, %s/%s)\n", version(), runtime.Version(),
				runtime.GOOS, runtime.GOARCH)
			if missing, ok := errors.AsType[*verbs.UnavailableError](verbs.Load()); ok {
				fmt.Fprintf(cmd.OutOrStdout(), "RDMA traffic: not available: %s\nTo get it: %s\n",
					missing.Detail, missing.Advice)
				return
			}
			fmt.Fprintln(cmd.OutOrStdout(), "RDMA traffic: available (libibverbs and librdmacm loaded)")
		},
	}
}
