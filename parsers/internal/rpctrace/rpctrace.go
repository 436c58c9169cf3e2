// Package rpctrace rebuilds remote procedure calls from the two ways in which a kernel tells of them:
// the messages of rpcdebug, and tracepoints. Both readers drive one builder, which keeps a bounded table
// of tasks and folds what went wrong into incidents.
package rpctrace

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// Formats returns the one format. Its parsers share a pool, so that many hosts take no more memory than one.
func Formats() []parse.Format {
	shared := newPool()
	return []parse.Format{{
		Name:     "rpc trace",
		Keywords: slices.Concat(rpcdebugKeywords, nfsDebugStarts(), tracepointKeywords()),
		Commands: []string{"rpcdebug"},
		New:      func(host *facts.Host) parse.Parser { return &parser{host: host, pool: shared} },
	}}
}

// parser has no builder until a line needs one: every host with a prompt gets a parser.
type parser struct {
	host    *facts.Host
	pool    *pool
	builder *builder
}

func (p *parser) Feed(l *parse.Line) bool {
	if l.Prompt {
		p.prompt(l)
		return false
	}
	if rest, ok := strings.CutPrefix(l.Wrapped, "RPC: "); ok {
		p.logged(l).rpcdebug(rest)
	} else if r, ok := cutRecord(l.Text); ok {
		p.open(l).tracepoint(&r)
	} else {
		p.other(l)
	}
	return false
}

func (p *parser) prompt(l *parse.Line) {
	switch c := l.Command; {
	case c.Program == "rpcdebug" && slices.Contains(c.Args, "-s"),
		c.Program == "echo" && strings.Contains(c.Text, "sunrpc/rpc_debug") && !slices.Contains(c.Args, "0"):
		p.logged(l)
	case l.Text == "":
		p.endCapture()
	default:
		p.other(l) // The header of tracefs looks like prompts.
	}
}

// other takes the lines that are neither a message of the RPC client nor an event.
func (p *parser) other(l *parse.Line) {
	switch {
	case strings.Contains(l.Raw, headerMark):
		p.endCapture()
	case l.Prompt && !strings.Contains(l.Text, overwrittenMark):
	case reportsLostEvents(l.Text):
		p.open(l).quoteFirst(&p.builder.trace.Gaps)
	case isPendingRow(l.Wrapped):
		p.logged(l).pendingRow(l.Wrapped)
	case isNFSDebug(l.Text):
		p.logged(l).nfsDebug(l.Wrapped)
	}
}

func (p *parser) endCapture() {
	if p.builder != nil {
		p.builder.endCapture()
	}
}

func (p *parser) open(l *parse.Line) *builder {
	if p.builder == nil {
		p.builder = newBuilder(p.host, p.pool)
	}
	p.builder.line = l
	return p.builder
}

// logged returns the builder for a line of rpcdebug.
func (p *parser) logged(l *parse.Line) *builder {
	s := p.open(l)
	s.quoteFirst(&s.trace.RPCDebug)
	s.thread = thread{}
	s.advance(facts.RoleClient, s.clock.logged(l.Stamp))
	return s
}

func (p *parser) Finish() {
	if p.builder == nil {
		return
	}
	if trace := p.builder.finish(); trace.RPCDebug != nil || trace.Tracepoints != nil {
		p.host.Trace = trace
	}
}
