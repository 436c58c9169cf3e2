package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/userfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/watch"
)

func init() { commands = append(commands, newWatchCommand) }

func newWatchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch [PATH | SERVER:/EXPORT]",
		Short: "Catch a fault that comes and goes",
		Long: `Watch samples the ports, their counters, the mounts and the kernel log, makes one small RPC call to
each server, and prints a line when something changes. It reads and writes nothing on the mount.

It runs until Ctrl-C or for --duration. It then lists the incidents and reports on the worst, whose
verdict is its exit status. --save keeps each incident as soon as it is seen. With no argument it
takes every NFS/RDMA mount as they come and go, and the NFS server if this host is one.`,
		Example: `  nfsrdma-doctor watch /mnt/ib --save flap.tar.gz
  nfsrdma-doctor watch --passive --interval 10 --textfile /var/lib/node_exporter/nfsrdma.prom
  nfsrdma-doctor watch --passive --interval 5 --listen :9743`,
		Args: arguments(0, 1),
	}
	w := &watcher{cmd: cmd, out: addOutputFlags(cmd), evidence: addEvidenceFlags(cmd)}
	siteFiles := addSiteFlags(cmd)
	var options live.Options
	interval, duration := time.Second, time.Duration(0)
	flags := cmd.Flags()
	flags.Var((*seconds)(&interval), "interval", "the time between two samples")
	flags.Var((*seconds)(&duration), "duration", "end after this long; 0 is never")
	flags.BoolVar(&options.Passive, "passive", false, "send nothing: do not call the servers")
	flags.BoolVar(&options.Trace, "trace", false,
		"keep the kernel's trace of the seconds before each incident (needs root)")
	flags.IntVar(&options.Port, "port", live.DefaultPort, "the server's NFS/RDMA port, for SERVER:/EXPORT")
	textfile := flags.String("textfile", "",
		"keep the present state in this `file`, for node_exporter's textfile collector")
	listen := flags.String("listen", "",
		"serve the present state at /metrics on this `address`, such as 127.0.0.1:9743")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := takeTarget(&options, args); err != nil {
			return err
		}
		if err := checkWatchTimes(interval, duration); err != nil {
			return err
		}
		ctx := cmd.Context()
		site, err := w.evidence.loadSite(ctx, siteFiles)
		if err != nil {
			return err
		}
		options.Rules, w.watch = site.Rules, watch.New()
		if flags.Changed("textfile") {
			wish := userfile.Wish{Name: *textfile, Kind: userfile.Textfile, Inputs: otherFiles(cmd, "textfile")}
			w.textfile, err = userfile.FindDestination(ctx, wish)
			if err != nil {
				return err
			}
		}
		for _, d := range []*userfile.Destination{w.textfile, w.evidence.destination} {
			if d != nil && d.Mount != nil {
				return fmt.Errorf("%s is on an NFS mount, which may hang just when there is something to write; choose a local file", d.Name)
			}
		}
		if flags.Changed("listen") {
			server, err := serveMetrics(*listen, &w.metrics, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			defer server.Close()
			fmt.Fprintln(cmd.ErrOrStderr(), redactMessage("Serving http://"+server.Addr+"/metrics"))
		}
		if options.Trace {
			w.recorder, err = live.StartRecorder(ctx, options.Rules)
			if err != nil {
				return fmt.Errorf("--trace: %w", err)
			}
			defer w.recorder.Close()
		}
		if duration > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, duration)
			defer cancel()
		}
		return w.run(ctx, options, interval)
	}
	return cmd
}

func checkWatchTimes(interval, duration time.Duration) error {
	const shortest, longest = 100 * time.Millisecond, time.Hour
	switch {
	case interval < shortest || interval > longest:
		return fmt.Errorf("--interval must be between %s and an hour", shortest)
	case duration < 0:
		return errors.New("--duration cannot be negative")
	}
	return nil
}
