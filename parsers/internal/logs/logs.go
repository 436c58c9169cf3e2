// Package logs turns the lines that signatures recognise into events, and folds their repeats.
package logs

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// Formats returns the parsers of messages, stack traces, kernel versions and checksums. They share
// state, and serve one stream.
func Formats(catalogue *signature.Catalogue) []parse.Format {
	matcher := catalogue.NewMatcher()
	logs, allEvents := map[*facts.Host]*log{}, 0
	lastFields := map[*signature.Signature]map[string]string{}
	journal, years := &journalMarks{}, &calendar{}
	logOf := func(host *facts.Host) *log {
		if logs[host] == nil {
			logs[host] = &log{
				host: host, matcher: matcher, allEvents: &allEvents, lastFields: lastFields,
				messages: map[*signature.Signature]map[string]*message{},
				clock:    clock{journal: journal, calendar: years},
			}
		}
		return logs[host]
	}
	sums, cache := &checksums{}, matchCache{}
	return []parse.Format{
		{
			Name: "log messages",
			Keywords: slices.Concat(matcher.Keywords, mountAttempts, cqeKeywords, bootKeywords,
				[]string{repeated, portClosed}),
			Commands: []string{"dmesg", "journalctl", "mount", "mount.nfs", "modprobe", "echo", "rpc.nfsd"},
			New: func(h *facts.Host) parse.Parser {
				return logOf(h).timed(&messageParser{log: logOf(h), cache: cache})
			},
		},
		{
			Name: "stack traces", Keywords: traceKeywords(),
			New: func(h *facts.Host) parse.Parser { return logOf(h).timed(&traceParser{log: logOf(h)}) },
		},
		{
			Name: "session binds", Keywords: []string{bindStarts, bindEnds, bindSucceeded},
			New: func(h *facts.Host) parse.Parser { return &bindParser{log: logOf(h)} },
		},
		{
			Name: "kernel version", Keywords: versionKeywords, Commands: []string{"uname"},
			New: func(h *facts.Host) parse.Parser { return &versionParser{host: h} },
		},
		{
			Name: "hardware found at boot", Keywords: hardwareKeywords,
			New: func(h *facts.Host) parse.Parser { return hardwareParser{&h.Log} },
		},
		{
			Name: "checksums", Commands: checksumPrograms,
			New: func(h *facts.Host) parse.Parser { return &checksumParser{log: logOf(h), checksums: sums} },
		},
	}
}
