// Package logs turns the lines that signatures recognise into events, and folds their repeats.
package logs

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/signature"
)

// Formats returns the parsers of messages, stack traces, kernel versions and checksums. They share
// state, and serve one stream.
func Formats(catalogue *signature.Catalogue) []parse.Format {
	matcher := catalogue.NewMatcher()
	logs := map[*facts.Host]*log{}
	logOf := func(host *facts.Host) *log {
		if logs[host] == nil {
			logs[host] = &log{host: host, matcher: matcher}
		}
		return logs[host]
	}
	sums, recall := &checksums{}, recall{}
	return []parse.Format{
		{
			Name: "log messages", Keywords: slices.Concat(matcher.Keywords, mountAttempts, cqeKeywords),
			Commands: []string{"dmesg", "journalctl", "mount", "mount.nfs", "modprobe", "echo", "rpc.nfsd"},
			New:      func(h *facts.Host) parse.Parser { return &messageParser{log: logOf(h), recall: recall} },
		},
		{
			Name: "stack traces", Keywords: traceKeywords(),
			New: func(h *facts.Host) parse.Parser { return &traceParser{log: logOf(h)} },
		},
		{
			Name: "kernel version", Keywords: versionKeywords, Commands: []string{"uname"},
			New: func(h *facts.Host) parse.Parser { return versionParser{h} },
		},
		{
			Name: "checksums", Commands: checksumPrograms,
			New: func(h *facts.Host) parse.Parser { return &checksumParser{log: logOf(h), checksums: sums} },
		},
	}
}

// messageParser matches single lines.
type messageParser struct {
	*log
	context signature.Context
	recall  recall
	dump    *cqeDump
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
	if p.dump = startDump(l); p.dump != nil {
		return true
	}
	p.context.Program = l.Program
	if m := p.recall.match(p.matcher, l, p.context); m.signature != nil {
		p.add(m.signature, m.fields, l.At(), l.Source())
	}
	return false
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

// recall remembers what lines matched, since a sick host repeats a few of them by the million.
type recall map[question]answer

type question struct {
	text, wrapped string
	context       signature.Context
}

type answer struct {
	signature *signature.Signature
	fields    map[string]string
}

func (r recall) match(matcher *signature.Matcher, l *parse.Line, context signature.Context) answer {
	const most, longest = 1024, 512
	q := question{l.Text, l.Wrapped, context}
	a, known := r[q]
	if known {
		return a
	}
	if a.signature, a.fields = matcher.Line(l.Text, l.Wrapped, context); a.signature != nil {
		addDevice(a.fields, l.Text)
	}
	if len(r) == most {
		clear(r)
	}
	if len(l.Wrapped) <= longest {
		r[q] = a
	}
	return a
}

var (
	pciAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[0-9a-f]{4}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]`) })
	deviceName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:mlx[45]_(?:bond_)?|hfi1_|bnxt_re|irdma|qedr|cxgb4_|ocrdma|mthca|qib|rxe|siw)\d+\b|\b(?:roce|iw)[ps]\d\w*`)
	})
)

// addDevice names the device that a driver's message is about, unless the pattern has done so.
func addDevice(fields map[string]string, text string) {
	if fields["device"] != "" {
		return
	}
	if device := pciAddress().FindString(text); device != "" {
		fields["device"] = strings.Clone(device)
	} else if device := deviceName().FindString(text); device != "" {
		fields["device"] = strings.Clone(device)
	}
}
