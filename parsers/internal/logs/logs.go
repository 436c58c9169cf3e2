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
	sums := &checksums{}
	return []parse.Format{
		{
			Name: "log messages", Keywords: slices.Concat(matcher.Keywords, []string{mountAttempt}, cqeKeywords),
			Commands: []string{"dmesg", "journalctl", "mount", "mount.nfs", "modprobe", "echo", "rpc.nfsd"},
			New:      func(h *facts.Host) parse.Parser { return &messageParser{log: logOf(h), context: map[string]string{}} },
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
	// context holds the fields that a signature's Where may ask for: program, command, transport.
	context map[string]string
	dump    *cqeDump
}

const mountAttempt = "trying text-based options"

func (p *messageParser) Feed(l *parse.Line) bool {
	if p.dump != nil && p.feedDump(l) {
		return p.dump != nil
	}
	if l.Prompt {
		p.context["command"], p.context["transport"] = l.Command.Text, ""
		if strings.HasPrefix(l.Command.Program, "mount") {
			p.noteTransport(l.Wrapped)
		}
		return false
	}
	if strings.Contains(l.Text, mountAttempt) {
		p.noteTransport(l.Wrapped)
	}
	p.context["program"] = l.Program
	if s, fields := p.matcher.Line(l.Text, l.Wrapped, p.context); s != nil {
		addDevice(fields, l.Text)
		p.add(s, fields, l.At(), l.Source())
	}
	p.dump = startDump(l)
	return p.dump != nil
}

func (*messageParser) Finish() {}

// noteTransport leaves the transport open unless the options name one: the line may be cut.
func (p *messageParser) noteTransport(options string) {
	switch {
	case strings.Contains(options, "rdma"):
		p.context["transport"] = "rdma"
	case strings.Contains(options, "tcp"):
		p.context["transport"] = "tcp"
	}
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
