package prefix

import (
	"strconv"
	"strings"
)

// cutBracket reads the times that dmesg puts in brackets. The opening one is already gone.
func (p *Parts) cutBracket(s string) bool {
	s = trimLeft(s)
	micros, rest, sinceBoot := cutSeconds(s)
	if !sinceBoot || rest == "" || rest[0] != ']' {
		end := strings.IndexByte(s[:min(len(s), 48)], ']')
		if end < 0 || !p.readBracket(s[:end], sinceBoot) {
			return false
		}
		rest = s[end:]
	}
	if sinceBoot {
		p.Stamp.micros, p.Stamp.sinceBoot = micros, true
	}
	p.afterKernelStamp(rest[1:])
	return true
}

// readBracket accepts the forms of dmesg -d, -T and -H.
func (p *Parts) readBracket(inside string, startsWithSeconds bool) bool {
	if startsWithSeconds {
		return strings.HasSuffix(inside, ">")
	}
	if delta, ok := strings.CutPrefix(inside, "+"); ok {
		_, rest, ok := cutSeconds(delta)
		return ok && rest == ""
	}
	colon := strings.IndexByte(inside, ':')
	if colon < 5 || !shaped(inside[colon-2:], "00:00") || inside[colon-3] != ' ' && inside[colon-3] != 'T' {
		return false
	}
	wall, _, _ := strings.Cut(inside, " <")
	p.Stamp.wall = wall
	return true
}

func (p *Parts) afterKernelStamp(rest string) {
	if p.Program == "" {
		p.Program = Kernel
	}
	p.Text = rest
	if rest == "" || strings.HasPrefix(rest, " RPC:") { // The bulk of a trace has nothing more to cut.
		return
	}
	if rest[0] == ':' {
		p.Text = rest[1:]
	}
	// CONFIG_PRINTK_CALLER adds the thread or the CPU: "[  T123]".
	if caller, ok := strings.CutPrefix(trimLeft(rest), "["); ok {
		caller = trimLeft(caller)
		if shaped(caller, "T0") || shaped(caller, "C0") {
			p.Text = strings.TrimPrefix(caller[1+digits(caller[1:]):], "]")
		}
		return
	}
	// journalctl -o short-monotonic goes on with the host and the program.
	if host, after, ok := strings.Cut(trimLeft(rest), " "); ok && p.Host == "" && IsHostName(host) {
		p.cutLoneTagOf(host, after)
	}
}

// cutPriority reads the "<3>" of dmesg -r and of syslog on the wire.
func (p *Parts) cutPriority(s string) bool {
	n := digits(s[1:])
	if n == 0 || n > 3 || !strings.HasPrefix(s[1+n:], ">") {
		return false
	}
	rest := s[n+2:]
	if strings.HasPrefix(rest, "<") || !p.cutRFC5424(rest) && !p.cutLog(trimLeft(rest)) {
		p.Program, p.Text = Kernel, rest
	}
	return true
}

// cutKmsg reads a record of /dev/kmsg: "priority,sequence,microseconds,flags;message".
func (p *Parts) cutKmsg(s string) bool {
	if n := digits(s); !shaped(s[n:], ",0") {
		return false
	}
	header, message, ok := strings.Cut(s, ";")
	fields := strings.SplitN(header, ",", 4)
	if !ok || len(fields) < 3 {
		return false
	}
	micros, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return false
	}
	p.Program, p.Text, p.Stamp = Kernel, message, Stamp{micros: micros, sinceBoot: true}
	return true
}

// cutBareSeconds reads a stamp whose opening bracket was not copied, and journalctl -o short-unix.
func (p *Parts) cutBareSeconds(s string) bool {
	_, rest, ok := cutSeconds(s)
	switch {
	case !ok:
		return false
	case strings.HasPrefix(rest, "]"):
		return p.cutBracket(s)
	case shaped(s, "0000000000.000000 ") && p.cutHostAndTag(rest):
		p.Stamp.wall = s[:len(s)-len(rest)]
		return true
	}
	return false
}

// cutLevel reads the "kern  :err   : " of dmesg -x.
func (p *Parts) cutLevel(s string) bool {
	rest, ok := strings.CutPrefix(s, "kern")
	if rest = trimLeft(rest); !ok || !strings.HasPrefix(rest, ":") {
		return false
	}
	level, rest, ok := strings.Cut(rest[1:], ":")
	if !ok || len(level) > len("   warning") {
		return false
	}
	p.kernelMessage(rest)
	return true
}

// kernelMessage takes a message that is known to be the kernel's, and may have a stamp of its own.
func (p *Parts) kernelMessage(s string) {
	p.Program, p.Text = Kernel, s
	s = trimLeft(s)
	if inside, ok := strings.CutPrefix(s, "["); ok {
		p.cutBracket(inside)
	} else if stamp, rest, ok := cutISOTime(s); ok {
		p.Stamp.wall, p.Text = stamp, rest
	}
}
