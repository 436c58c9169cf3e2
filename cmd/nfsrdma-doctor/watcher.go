package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/render"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/watch"
)

// textfileInterval is how often the textfile is written while nothing changes.
const textfileInterval = 10 * time.Second

// watcher sends what a watch sees to the terminal, the bundle and the textfile.
type watcher struct {
	cmd      *cobra.Command
	out      *output
	evidence *evidence
	// textfile is nil without --textfile.
	textfile *doctor.Destination
	watch    *watch.Watch
}

func (w *watcher) run(ctx context.Context, options doctor.Options, interval time.Duration) error {
	bundles := startWriter(w.cmd.ErrOrStderr(), func(host *facts.Host) error { return w.evidence.save(host) })
	metrics := startWriter(w.cmd.ErrOrStderr(), w.writeTextfile)
	var last *facts.Host
	var written time.Time
	err := doctor.Sample(ctx, options, interval, func(host *facts.Host) {
		changes, worst := w.watch.Add(w.evidence.report(host))
		w.show(changes)
		if last = host; worst {
			bundles.offer(host)
		}
		if w.textfile != nil && (len(changes) > 0 || time.Since(written) >= textfileInterval) {
			metrics.offer(w.watch.Present())
			written = time.Now()
		}
	})

	report := w.watch.Conclusion()
	switch {
	case err != nil:
	case report == nil:
		err = errors.New("the watch ended before its first sample")
	default:
		if report.Verdict.Status == diagnosis.StatusOK {
			bundles.offer(last)
		}
		fmt.Fprintln(w.lines())
		err = w.out.conclude(w.cmd, report)
	}
	_ = metrics.close() // it has complained, and a later write may have made up for it
	if bundles.close() != nil {
		return exitStatus(diagnosis.StatusUnknown.ExitCode())
	}
	return err
}

// lines is where the changes go. They must not spoil a report that a program is to read.
func (w *watcher) lines() io.Writer {
	if w.out.format.Name == render.Formats()[0].Name {
		return w.cmd.OutOrStdout()
	}
	return w.cmd.ErrOrStderr()
}

func (w *watcher) show(changes []watch.Change) {
	for _, c := range changes {
		_ = render.Change(w.lines(), c.Time, c.Status, c.Text, w.out.options(w.lines())) // the files matter more than a lost terminal
	}
}

func (w *watcher) writeTextfile(report *diagnosis.Report) error {
	var text bytes.Buffer
	if err := render.Prometheus(&text, report, render.Options{}); err != nil {
		return err
	}
	return w.textfile.Publish(context.WithoutCancel(w.cmd.Context()), text.Bytes())
}

// writer keeps a file current without holding the samples up. What is offered while it is busy
// replaces what was waiting.
type writer[T any] struct {
	waiting chan T
	done    sync.WaitGroup
	// err is that of the last write.
	err error
}

// startWriter complains once for each run of failures.
func startWriter[T any](complaints io.Writer, write func(T) error) *writer[T] {
	w := &writer[T]{waiting: make(chan T, 1)}
	w.done.Go(func() {
		for content := range w.waiting {
			err := write(content)
			if err != nil && w.err == nil {
				fmt.Fprintln(complaints, "nfsrdma-doctor:", render.Safe(err.Error()))
			}
			w.err = err
		}
	})
	return w
}

func (w *writer[T]) offer(content T) {
	select {
	case <-w.waiting:
	default:
	}
	w.waiting <- content
}

func (w *writer[T]) close() error {
	close(w.waiting)
	w.done.Wait()
	return w.err
}
