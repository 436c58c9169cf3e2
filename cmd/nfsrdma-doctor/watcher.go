package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/userfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/watch"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// textfileInterval is how often the textfile is written while nothing changes.
const textfileInterval = 10 * time.Second

// watcher sends what a watch sees to the terminal, the bundle and the textfile. A file that cannot
// be written does not end the watch.
type watcher struct {
	cmd      *cobra.Command
	out      *output
	evidence *evidence
	watch    *watch.Watch

	// textfile is nil without --textfile.
	textfile      *userfile.Destination
	published     time.Time
	publishFailed bool
	// unsaved is the sample that the bundle should hold and does not yet.
	unsaved  *facts.Host
	saidKept bool
}

func (w *watcher) run(ctx context.Context, options live.Options, interval time.Duration) error {
	if err := live.Sample(ctx, options, interval, w.take); err != nil {
		return err
	}
	report := w.watch.Conclusion()
	if report == nil {
		return errors.New("the watch ended before its first sample")
	}
	fmt.Fprintln(w.out.lines(w.cmd))
	status := w.out.conclude(w.cmd, report)
	if w.unsaved != nil {
		if err := w.save(w.unsaved, report.Verdict.Status); err != nil {
			return err
		}
	}
	return status
}

func (w *watcher) take(host *facts.Host) {
	report := w.evidence.report(host)
	changes, worst := w.watch.Add(report)
	lines := w.out.lines(w.cmd)
	for _, c := range changes {
		_ = render.Change(lines, c.Time, c.Status, c.Text, w.out.options(lines)) // the files matter more than a lost terminal
	}
	if worst {
		w.unsaved = host
	}
	if worst && report.Verdict.Status != diagnosis.StatusOK {
		if err := w.save(host, report.Verdict.Status); err != nil {
			w.complain(err)
		} else {
			w.unsaved = nil
		}
	}
	if w.textfile != nil && (len(changes) > 0 || time.Since(w.published) >= textfileInterval) {
		err := w.publish()
		if err != nil && !w.publishFailed {
			w.complain(err)
		}
		w.published, w.publishFailed = time.Now(), err != nil
	}
}

// save spares the bundle of an earlier run that saw worse, as when a service manager restarts the watch.
func (w *watcher) save(host *facts.Host, status diagnosis.Status) error {
	to := w.evidence.destination
	if to == nil || !watch.Worse(diagnosis.Status(to.Earlier), status) {
		return w.evidence.save(host)
	}
	obstacle := fmt.Errorf("it holds a worse moment of an earlier run (%s)", to.Earlier)
	if status == diagnosis.StatusWarning {
		return w.evidence.saveUnless(obstacle, host)
	}
	if !w.saidKept {
		fmt.Fprintln(w.cmd.ErrOrStderr(), render.Safe(redactMessage(fmt.Sprintf("Kept %s: %v", to.Name, obstacle))))
		w.saidKept = true
	}
	return nil
}

func (w *watcher) publish() error {
	var text bytes.Buffer
	if err := render.Prometheus(&text, w.watch.Present(), render.Options{}); err != nil {
		return err
	}
	return w.textfile.Publish(context.WithoutCancel(w.cmd.Context()), text.Bytes())
}

func (w *watcher) complain(err error) { printError(w.cmd.ErrOrStderr(), err) }
