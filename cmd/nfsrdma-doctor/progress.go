package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// progressLine is one line on standard error that rewrites itself. Off a terminal it stays silent.
type progressLine struct {
	mu      sync.Mutex
	to      io.Writer
	columns int
}

func newProgressLine(cmd *cobra.Command) *progressLine {
	columns, _ := terminalWidth(cmd.ErrOrStderr())
	return &progressLine{to: cmd.ErrOrStderr(), columns: columns}
}

func (p *progressLine) show(text string) {
	if p.columns == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintf(p.to, "\r\x1b[K%.*s", p.columns-1, render.Safe(redactMessage(text)))
}

// clear must come before the report is printed.
func (p *progressLine) clear() { p.show("") }

// followReading shows how far the reading of input has got, once it has taken a while. The function
// that it returns clears the line.
func (p *progressLine) followReading(progress func() (read, total int64)) (stop func()) {
	ticker, done := time.NewTicker(300*time.Millisecond), make(chan struct{})
	var following sync.WaitGroup
	following.Go(func() {
		defer crash.Guard()
		var pace pace
		for {
			select {
			case <-done:
				return
			case now := <-ticker.C:
				// Somebody may be pasting into the terminal, and no paste is this long.
				switch read, total := progress(); {
				case read < 1<<20:
				case read > total: // a pipe
					p.show("reading: " + units.About(read))
				default:
					p.show(pace.describe(facts.Progress{Activity: "reading", Done: read, Total: total}, now))
				}
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		following.Wait()
		p.clear()
	}
}

// pace adds the rate and the time left to the progress of a long read.
type pace struct {
	mu sync.Mutex
	// recent holds the sightings of the last seconds, so that the rate follows a link that slows down.
	recent []sighting
}

type sighting struct {
	facts.Progress
	at time.Time
}

func (p *pace) describe(progress facts.Progress, now time.Time) string {
	const window = 5 * time.Second
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.recent) > 0 &&
		(p.recent[0].Activity != progress.Activity || len(p.recent) > 1 && now.Sub(p.recent[1].at) > window) {
		p.recent = p.recent[1:]
	}
	p.recent = append(p.recent, sighting{progress, now})
	if progress.Total == 0 {
		return progress.Activity
	}
	text := fmt.Sprintf("%s: %s of %s", progress.Activity, units.About(progress.Done), units.About(progress.Total))
	moved, took := progress.Done-p.recent[0].Done, now.Sub(p.recent[0].at)
	switch {
	// The first transfers are tiny, and their rate would promise hours.
	case moved >= 1<<20 && took > 0, moved > 0 && took > window:
		rate := float64(moved) / took.Seconds()
		left := time.Duration(float64(progress.Total-progress.Done)/rate) * time.Second
		return fmt.Sprintf("%s, %s, %s left", text, units.ByteRate(rate), left)
	case took > window:
		return text + ", stalled"
	}
	return text
}
