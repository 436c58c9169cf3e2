package live

import (
	"bytes"
	"io"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/kmsg"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// A sample holds the last minute of the log, so that a message and its recovery are judged together.
const (
	logWindow     = time.Minute
	logWindowSize = 512 << 10
)

// logTail follows the kernel's log from the moment of its first use.
type logTail struct {
	log    *kmsg.Log
	pieces []logPiece
	parsed facts.Log
}

type logPiece struct {
	read time.Time
	text []byte
}

func (t *logTail) addTo(rules parsers.Rules, host *facts.Host) {
	fresh, err := t.read()
	if t.slide(time.Now(), fresh) {
		var window bytes.Buffer
		for _, piece := range t.pieces {
			window.Write(piece.text)
		}
		seen, _ := parseOwn(rules, kmsg.Name, &window) // reading memory cannot fail
		t.parsed = seen.Log
	}
	host.Log = t.parsed
	noteLogFailure(host, err)
}

func (t *logTail) read() (fresh []byte, err error) {
	if t.log == nil {
		if t.log, err = kmsg.Open("/"); err != nil {
			return nil, err
		}
		return nil, t.log.SkipOld()
	}
	return io.ReadAll(io.LimitReader(t.log, logWindowSize))
}

// slide reports whether the window's text has changed.
func (t *logTail) slide(now time.Time, fresh []byte) bool {
	if len(fresh) > 0 {
		t.pieces = append(t.pieces, logPiece{now, fresh})
	}
	first, size := len(t.pieces), 0
	for ; first > 0; first-- {
		piece := t.pieces[first-1]
		if size += len(piece.text); size > logWindowSize || now.Sub(piece.read) > logWindow {
			break
		}
	}
	t.pieces = slices.Delete(t.pieces, 0, first)
	return len(fresh) > 0 || first > 0
}

func (t *logTail) close() {
	if t.log != nil {
		t.log.Close()
	}
}
