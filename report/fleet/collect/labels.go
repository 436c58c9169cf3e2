package collect

import (
	"bytes"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// This file knows how the tools that run a command on many hosts mark each host's output.

// asShown takes off what a terminal would not show. With 2>&1, clush's progress meter stands
// before the next line, and a carriage return between them.
func asShown(line []byte) []byte {
	if bytes.IndexByte(line, '\x1b') >= 0 {
		line = colour().ReplaceAll(line, nil)
	}
	if noBreakSpace := []byte("\u00a0"); bytes.Contains(line, noBreakSpace) { // pasted from a ticket
		line = bytes.ReplaceAll(line, noBreakSpace, []byte(" "))
	}
	line = bytes.TrimRight(line, " \t\r")
	if bytes.IndexByte(line, '\r') >= 0 {
		line = line[len(progressMeter().Find(line)):]
	}
	return line
}

// cutLabel parts "node1: text" as clush and pdsh write it, "node[1-3] (3): text" of clush -bL, and
// " 7: text" of srun --label.
func cutLabel(line []byte) (label, text []byte, ok bool) {
	start := 0
	for start < len(line) && line[start] == ' ' {
		start++
	}
	end, digits := start, true
	for end < len(line) && inLabel[line[end]] {
		digits = digits && (line[end] == ':' || '0' <= line[end] && line[end] <= '9')
		end++
	}
	if end == start || line[start] == '[' || start > 0 && !digits {
		return nil, nil, false
	}
	label, rest := line[start:end], line[end:]
	if label[len(label)-1] == ':' {
		label = label[:len(label)-1]
	} else if count := hostCount().Find(rest); count != nil {
		rest = rest[len(count):]
	} else {
		return nil, nil, false
	}
	if len(label) == 0 || len(rest) > 0 && rest[0] != ' ' {
		return nil, nil, false
	}
	return label, bytes.TrimPrefix(rest, []byte(" ")), true
}

var inLabel = func() (set [256]bool) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:@[],") {
		set[c] = true
	}
	return set
}()

var (
	hostCount = lazy.Regexp(`^ \(\d+\):`)
	// blockTitle stands between two rules in the output of clush -b and dshbak.
	blockTitle = lazy.Regexp(`^([\w.:@,\[\]-]+)(?: \(\d+\))?$`)
	// launcherMessage is what follows "clush: ", "pdsh@admin: " or "srun: " when it is about hosts.
	launcherMessage = lazy.Regexp(`^(?:error: )?([\w.:@,\[\]-]+)(?: \(\d+\))?: (.+)`)
	progressMeter   = lazy.Regexp(`^(?:clush: [^\r]*\r| *\r)+`)
	colour          = lazy.Regexp("\x1b\\[[0-9;]*[mK]")
)

// isRule knows the lines around a block's title: 15 dashes from clush, and 16 from dshbak.
func isRule(line []byte) bool {
	return (len(line) == 15 || len(line) == 16) && len(bytes.Trim(line, "-")) == 0
}

func isLauncher(label string) bool {
	return label == "clush" || label == "srun" || strings.HasPrefix(label, "pdsh@")
}

// isMessagePrefix knows the words that start a message the way a host's name starts its output.
func isMessagePrefix(label string) bool {
	return slices.Contains([]string{
		"nfsrdma-doctor", "ssh", "sudo", "sh", "bash", "zsh", "timeout", "slurmstepd", "libibverbs", "librdmacm",
		"panic", "error", "warning", "note", "notice", "usage",
	}, strings.ToLower(label))
}

func isTaskNumber(label string) bool { return label != "" && strings.Trim(label, "0123456789") == "" }
