package logs

import (
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// What "rpcdebug -m nfs" prints of BIND_CONN_TO_SESSION. Newer kernels have only the last.
const (
	bindStarts    = "--> nfs4_proc_bind_conn_to_session"
	bindEnds      = "<-- nfs4_proc_bind_conn_to_session status= 0"
	bindSucceeded = "bind_conn_to_session was successful for server "
)

// bindParser finds a client that binds its connection again as soon as that has succeeded. One bind
// after each reconnect is normal.
type bindParser struct {
	*log
	ended, succeeded bindLine
}

type bindLine struct {
	text   string
	at     facts.Moment
	source facts.Source
}

func (p *bindParser) Feed(l *parse.Line) bool {
	switch {
	case l.Prompt:
		p.ended, p.succeeded = bindLine{}, bindLine{}
	case strings.Contains(l.Text, bindEnds):
		p.ended = bindLine{l.Text, l.At(), l.Source()}
	case strings.Contains(l.Text, bindStarts):
		p.noteRepeat(p.ended, l)
	case strings.Contains(l.Text, bindSucceeded):
		text, _, _ := strings.Cut(l.Text, "!") // That ends the server's name.
		if text == p.succeeded.text {
			p.noteRepeat(p.succeeded, l)
		}
		p.succeeded = bindLine{text, l.At(), l.Source()}
	}
	return false
}

func (p *bindParser) noteRepeat(before bindLine, l *parse.Line) {
	const atOnce = 50 * time.Millisecond
	if gap, timed := l.At().Sub(before.at); timed && gap >= 0 && gap < atOnce {
		p.addText("BIND_CONN_TO_SESSION repeats at once", l.At(), before.source, l.Source())
	}
}

func (*bindParser) Finish() {}
