package logs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// messageParser matches single lines.
type messageParser struct {
	*log
	context signature.Context
	cache   matchCache
	dump    *cqeDump
	// last is what the line with the number lastNumber matched.
	last       match
	lastNumber int
	// closedAt is the number of the last line that said that a port was closed on purpose.
	closedAt int
}

// mountAttempts mark the lines that show a mount's options, outside a prompt.
var mountAttempts = []string{"trying text-based options", "-o rdma", "proto=rdma", ",rdma", "rdma,port="}

func (p *messageParser) Feed(l *parse.Line) bool {
	if p.dump != nil && p.feedDump(l) {
		return p.dump != nil
	}
	if l.Prompt {
		p.context.Command, p.context.Transport = l.Command.Text, ""
		if strings.Contains(l.Command.Text, "mount") {
			p.noteTransport(l.Wrapped)
		}
		return false
	}
	if slices.ContainsFunc(mountAttempts, func(words string) bool { return strings.Contains(l.Text, words) }) {
		p.noteTransport(l.Wrapped)
	}
	p.dump = startDump(l)
	if p.dump != nil {
		return true
	}
	p.context.Program = l.Program
	a, times := p.cache.match(p.matcher, l, p.context), repeatsIn(l.Text)
	if strings.HasPrefix(l.Text, "last "+repeated) && l.Number == p.lastNumber+1 {
		a = p.last
	}
	if a.signature != nil {
		e := p.addRepeats(a.signature, a.fields, times, l.At(), l.Source())
		if a.signature.Routine && p.closedAt > 0 && l.Number == p.closedAt+1 {
			e.Rapid = 0
		}
	}
	if strings.HasSuffix(l.Text, portClosed) {
		p.closedAt = l.Number
	}
	p.last, p.lastNumber = a, l.Number+l.Joined
	return false
}

// portClosed comes from mlx4_en just before the "Link Down" of an interface that was taken down, which is no flap.
const portClosed = "Close port called"

// repeated is in syslog's "last message repeated 9 times", and "message repeated 9 times: [ text]".
const repeated = "message repeated "

func repeatsIn(text string) int {
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(text, "last "), repeated); ok {
		number, _, _ := strings.Cut(rest, " ")
		if times, err := strconv.ParseInt(number, 10, 32); err == nil && times > 0 {
			return int(times)
		}
	}
	return 1
}

func (*messageParser) Finish() {}

// noteTransport leaves the transport open unless the options name one: the line may be cut.
func (p *messageParser) noteTransport(options string) {
	switch {
	case strings.Contains(options, "rdma"):
		p.context.Transport = "rdma"
	case strings.Contains(options, "tcp"):
		p.context.Transport = "tcp"
	}
}
