package main

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/top"
)

func init() { commands = append(commands, newTopCommand) }

// topRun holds the flags of top.
type topRun struct {
	options  live.Options
	interval time.Duration
	count    int
	format   string
	evidence *evidence
}

func newTopCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "top [PATH]",
		Short: "Show live what the mounts carry, and who waits for them",
		Long: `Top shows each mount's throughput and calls, their time in the queue and on the way, the connections,
the ports' errors and pauses, the programs that are blocked or busiest, and the present verdict. On a
server it shows threads, clients and exports. It sends nothing, and never touches a mount.

On a terminal it draws one screen until q. Into a pipe, or with --count or -o, it prints samples,
each of one interval. Its exit status is then the last sample's verdict.`,
		Example: `  nfsrdma-doctor top
  nfsrdma-doctor top /mnt/ib --interval 5 --count 12 -o json`,
		Args: arguments(0, 1),
	}
	t := &topRun{options: live.Options{Passive: true, Port: live.DefaultPort}, interval: time.Second}
	t.evidence = addRedactFlags(cmd)
	siteFiles := addSiteFlags(cmd)
	flags := cmd.Flags()
	flags.Var((*seconds)(&t.interval), "interval", "the time between two samples")
	flags.IntVar(&t.count, "count", 0, "print this many samples and end; 0 is no limit")
	flags.StringVarP(&t.format, "output", "o", "text",
		"print samples in this `format`: text, or json with one object a line")
	_ = cmd.RegisterFlagCompletionFunc("output",
		cobra.FixedCompletions([]string{"text", "json"}, cobra.ShellCompDirectiveNoFileComp))
	flags.StringVar(&t.options.Root, "root", "", "read this copy of a host's /proc and /sys")
	_ = flags.MarkHidden("root") // It is for tests.

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := t.check(args); err != nil {
			return err
		}
		site, err := t.evidence.loadSite(cmd.Context(), siteFiles)
		if err != nil {
			return err
		}
		t.options.Rules = site.Rules
		_, isTerminal := terminalWidth(cmd.OutOrStdout())
		if isTerminal && !flags.Changed("count") && !flags.Changed("output") {
			return t.show(cmd.Context())
		}
		return t.print(cmd.Context(), cmd.OutOrStdout())
	}
	return cmd
}

func (t *topRun) check(args []string) error {
	if err := takeTarget(&t.options, args); err != nil {
		return err
	}
	switch {
	case live.IsExport(t.options.Target):
		return errors.New("top shows what is mounted: give a path in place of SERVER:/EXPORT")
	case t.count < 0:
		return errors.New("--count cannot be negative")
	case t.format != "text" && t.format != "json":
		return errors.New("the formats of top are text and json")
	}
	return checkWatchTimes(t.interval, 0)
}

func (t *topRun) sample(ctx context.Context, each func(*top.Sample)) error {
	var meter top.Meter
	sampling := live.Sampling{Interval: t.interval, Detailed: true}
	return live.Sample(ctx, t.options, sampling, func(host *facts.Host) { each(meter.Add(t.evidence.report(host))) })
}

// show gives the terminal back before it waits for the sampler, which a sick host can hold up.
func (t *topRun) show(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	samples, failure := make(chan *top.Sample), make(chan error, 1)
	go func() {
		defer crash.Guard()
		defer close(samples)
		failure <- t.sample(ctx, func(s *top.Sample) {
			select {
			case samples <- s:
			case <-ctx.Done():
			}
		})
	}()
	err := top.Show(ctx, samples)
	stop()
	return errors.Join(err, <-failure)
}

// print passes over the first reading, from which the first interval counts.
func (t *topRun) print(ctx context.Context, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	write := (*top.Sample).WriteText
	if t.format == "json" {
		write = (*top.Sample).WriteJSON
	}
	var writeErr error
	status, readings := diagnosis.StatusUnknown, 0
	err := t.sample(ctx, func(s *top.Sample) {
		readings++
		if readings == 1 || ctx.Err() != nil {
			return
		}
		status, writeErr = s.Verdict.Status, write(s, out)
		if writeErr != nil || readings == t.count+1 {
			stop()
		}
	})
	if err = errors.Join(err, writeErr); err != nil {
		return err
	}
	return exitStatus(status.ExitCode())
}
