package top

import (
	"context"
	"os"
	"slices"

	"github.com/gdamore/tcell/v2"
	"github.com/gdamore/tcell/v2/terminfo"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
)

// Show takes over the terminal, and draws each sample until the channel is closed, ctx ends or the user quits.
// The keys and a change of size work while no sample comes.
func Show(ctx context.Context, samples <-chan *Sample) error {
	// tcell would run infocmp for a terminal that it does not know.
	terminal, err := terminfo.LookupTerminfo(os.Getenv("TERM"))
	if err != nil {
		terminal, _ = terminfo.LookupTerminfo("xterm") // It is built in.
	}
	tcell.SetEncodingFallback(tcell.EncodingFallbackASCII)
	screen, err := tcell.NewTerminfoScreenFromTtyTerminfo(nil, terminal)
	if err != nil {
		return err
	}
	if err := screen.Init(); err != nil {
		return err
	}
	defer screen.Fini()
	crash.First(screen.Fini)
	(&viewer{screen: screen}).run(ctx, samples)
	return nil
}

type viewer struct {
	screen tcell.Screen
	sample *Sample
	// chosen is the mount point that the user has moved to. Until then the first row is detailed.
	chosen string
}

func (v *viewer) run(ctx context.Context, samples <-chan *Sample) {
	events, done := make(chan tcell.Event), make(chan struct{})
	defer close(done)
	go func() {
		defer crash.Guard()
		v.screen.ChannelEvents(events, done)
	}()
	for goOn := true; goOn; {
		v.draw()
		select {
		case <-ctx.Done():
			return
		case v.sample, goOn = <-samples:
		case event := <-events:
			goOn = v.handle(event)
		}
	}
}

func (v *viewer) handle(event tcell.Event) (goOn bool) {
	switch event := event.(type) {
	case nil, *tcell.EventError: // The terminal has gone.
		return false
	case *tcell.EventResize:
		v.screen.Sync()
	case *tcell.EventKey:
		switch key := event.Key(); {
		case key == tcell.KeyCtrlC, key == tcell.KeyEscape, event.Rune() == 'q', event.Rune() == 'Q':
			return false
		case key == tcell.KeyCtrlL:
			v.screen.Sync()
		case key == tcell.KeyUp:
			v.move(-1)
		case key == tcell.KeyDown:
			v.move(1)
		}
	}
	return true
}

func (v *viewer) chosenRow() int {
	return max(0, slices.IndexFunc(v.sample.Mounts, func(m Mount) bool { return m.MountPoint == v.chosen }))
}

func (v *viewer) move(rows int) {
	if v.sample != nil && len(v.sample.Mounts) > 0 {
		v.chosen = v.sample.Mounts[min(max(v.chosenRow()+rows, 0), len(v.sample.Mounts)-1)].MountPoint
	}
}

func (v *viewer) draw() {
	lines := []line{{text: "Looking at this host; q quits"}}
	if v.sample != nil {
		width, height := v.screen.Size()
		lines = v.sample.screen(v.chosenRow(), width, height)
	}
	v.screen.Clear()
	for y, l := range lines {
		v.screen.PutStrStyled(0, y, l.text, l.tone.style())
	}
	v.screen.Show()
}

func (t tone) style() tcell.Style {
	style := tcell.StyleDefault
	switch t {
	case heading:
		return style.Reverse(true)
	case good:
		return style.Foreground(tcell.ColorGreen)
	case doubtful:
		return style.Foreground(tcell.ColorOlive).Bold(true)
	case bad:
		return style.Foreground(tcell.ColorMaroon).Bold(true)
	}
	return style
}
