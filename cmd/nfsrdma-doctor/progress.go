package main

import (
	"fmt"
	"io"
	"sync"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/render"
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
	fmt.Fprintf(p.to, "\r\x1b[K%.*s", p.columns-1, render.Safe(text))
}

// clear must come before the report is printed.
func (p *progressLine) clear() { p.show("") }
