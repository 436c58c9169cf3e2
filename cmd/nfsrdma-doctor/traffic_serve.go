package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic"
)

var trafficServeJob = worker.Define("traffic-serve", func(ctx context.Context, options traffic.ServeOptions, publish func(string)) error {
	options.Log = publish
	return traffic.Serve(ctx, options)
})

func newTrafficServeCommand() *cobra.Command {
	options := traffic.ServeOptions{Idle: 10 * time.Minute}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Answer 'traffic run' and 'diagnose --peer' from other hosts",
		Long: `Answers traffic tests, one client at a time. The client chooses the tests and gets the verdict.

It asks for no credentials. A client can use the link's bandwidth, and can reach no memory but a
zeroed buffer that is made for it.`,
		Args: arguments(0, 0),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Listen, "listen", fmt.Sprint(":", traffic.DefaultPort),
		"the `address`, TCP port or both to listen on")
	flags.Var((*seconds)(&options.Idle), "idle", "exit when no client has come for this long")
	stay := flags.Bool("stay", false, "never exit for being idle")
	cmd.MarkFlagsMutuallyExclusive("idle", "stay")
	chosenPort := addPortFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if options.Want, err = chosenPort(); err != nil {
			return err
		}
		if options.Idle <= 0 {
			return usageError(cmd, errors.New("--idle must be more than 0; to serve for ever, use --stay"))
		}
		if *stay {
			options.Idle = 0
		}
		outcome := trafficServeJob.Run(cmd.Context(), options, worker.Options[string]{OnState: func(line string) {
			fmt.Fprintln(cmd.ErrOrStderr(), time.Now().Format(time.TimeOnly), line)
		}})
		if outcome.StuckPID != 0 {
			return fmt.Errorf("process %d is stuck in the RDMA driver; see the kernel log", outcome.StuckPID)
		}
		return outcome.Err
	}
	return cmd
}
