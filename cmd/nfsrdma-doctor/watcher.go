package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/userfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/watch"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

const (
	// textfileInterval is how often the textfile is written while nothing changes.
	textfileInterval = 10 * time.Second
	keptTraceFiles   = 20
)

// watcher sends what a watch sees to the terminal, the bundle and the textfile. A file that cannot
// be written does not end the watch.
type watcher struct {
	cmd      *cobra.Command
	out      *output
	evidence *evidence
	watch    *watch.Watch
	metrics  presentMetrics

	// textfile is nil without --textfile.
	textfile      *userfile.Destination
	published     time.Time
	publishFailed bool
	// recorder is nil without --trace.
	recorder *live.Recorder

	// raw holds the host's files from the moment that the verdict is on, and traces the latest traces' text.
	raw, traces []bundle.File
	// saidKept and saidSaved keep the bundle's news from being repeated at each incident.
	saidKept  bool
	saidSaved string
}

func (w *watcher) run(ctx context.Context, options live.Options, interval time.Duration) error {
	if err := live.Sample(ctx, options, live.Sampling{Interval: interval}, w.take); err != nil {
		return err
	}
	host := w.watch.Facts()
	if host == nil {
		return errors.New("the watch ended before its first sample")
	}
	fmt.Fprintln(w.out.lines(w.cmd))
	report := w.evidence.judge(host)
	status := w.out.conclude(w.cmd, report)
	if w.raw == nil {
		w.raw = w.evidence.rawSources(host)
	}
	if err := w.save(report); err != nil {
		return err
	}
	return status
}

// take gives the watch a report on redacted facts with --redact, so all that the watch keeps is redacted.
func (w *watcher) take(host *facts.Host) {
	report := w.evidence.report(host)
	update := w.watch.Add(report)
	w.metrics.set(w.watch.Present())
	lines := w.out.lines(w.cmd)
	for _, c := range update.Changes {
		_ = render.Change(lines, c, w.out.options(lines)) // the files matter more than a lost terminal
	}
	if w.recorder != nil && update.TraceFor > 0 {
		w.keepTrace(report.Time, update.TraceFor)
	}
	if update.Save && w.evidence.destination != nil {
		if update.Evidence {
			w.raw = w.evidence.rawSources(host)
		}
		if err := w.save(w.evidence.judge(w.watch.Facts())); err != nil {
			w.complain(err)
		}
	}
	if w.textfile != nil && (len(update.Changes) > 0 || time.Since(w.published) >= textfileInterval) {
		err := w.textfile.Publish(context.WithoutCancel(w.cmd.Context()), w.metrics.get())
		if err != nil && !w.publishFailed {
			w.complain(err)
		}
		w.published, w.publishFailed = time.Now(), err != nil
	}
}

// keepTrace adds the kernel's trace of the time before it to the incident that has just begun.
func (w *watcher) keepTrace(began time.Time, window time.Duration) {
	replay, err := w.recorder.Replay(w.cmd.Context(), window+time.Since(began))
	if err != nil && w.cmd.Context().Err() == nil {
		w.complain(fmt.Errorf("cannot read the kernel's trace: %w", err))
	}
	traced := []*facts.Host{{Trace: replay.Trace}}
	if w.evidence.redactor != nil {
		traced = w.evidence.redactor.Hosts(traced...)
	} else if len(replay.Text) > 0 {
		name := "raw/trace-" + began.Format("20060102-150405") + ".txt"
		w.traces = append(w.traces, bundle.File{Name: name, Content: replay.Text})
		w.traces = slices.Delete(w.traces, 0, max(0, len(w.traces)-keptTraceFiles))
	}
	w.watch.AddTrace(traced[0].Trace)
}

// save spares the bundle of an earlier run that saw worse, as when a service manager restarts the watch.
func (w *watcher) save(report *diagnosis.Report) error {
	to, status := w.evidence.destination, report.Verdict.Status
	if to == nil {
		return nil
	}
	var obstacle error
	if watch.Worse(diagnosis.Status(to.Earlier), status) {
		obstacle = fmt.Errorf("it holds a worse moment of an earlier run (%s)", to.Earlier)
	}
	if obstacle != nil && status != diagnosis.StatusWarning {
		if !w.saidKept {
			fmt.Fprintln(w.cmd.ErrOrStderr(), render.Safe(redactMessage(fmt.Sprintf("Kept %s: %v", to.Name, obstacle))))
			w.saidKept = true
		}
		return nil
	}
	news, err := w.evidence.write(obstacle, report, report.Facts, slices.Concat(w.raw, w.traces))
	if err == nil && news != w.saidSaved {
		fmt.Fprintln(w.cmd.ErrOrStderr(), news)
	}
	w.saidSaved = news
	return err
}

func (w *watcher) complain(err error) { printError(w.cmd.ErrOrStderr(), err) }
