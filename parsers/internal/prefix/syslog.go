package prefix

import "strings"

// cutDatedLine reads a line that starts with a date: syslog, the journal, dmesg's ISO format, and
// the logs of opensm and NFS-Ganesha.
func (p *Parts) cutDatedLine(s string) bool {
	stamp, rest, ok := cutSyslogTime(s)
	if !ok {
		stamp, rest, ok = cutISOTime(s)
	}
	if !ok && len(s) > 4 && s[3] == ' ' {
		// journalctl -o short-full puts the weekday before the date and the zone after it.
		if stamp, rest, ok = cutISOTime(s[4:]); ok {
			_, rest, _ = strings.Cut(trimLeft(rest), " ")
		}
	}
	if !ok {
		return false
	}
	p.Stamp.wall, p.Text = stamp, rest
	if strings.Contains(stamp, ",") && strings.Contains(stamp, "T") {
		p.Program = Kernel // Only dmesg writes a comma.
	} else if !p.cutHostAndTag(rest) {
		p.cutTag(trimLeft(rest))
	}
	return true
}

// cutHostAndTag reads "host program[pid]: ", with the facility that BusyBox puts between them.
func (p *Parts) cutHostAndTag(s string) bool {
	host, rest, _ := strings.Cut(trimLeft(s), " ")
	if !IsHostName(host) {
		return false
	}
	if facility, after, _ := strings.Cut(rest, " "); strings.Contains(facility, ".") && IsHostName(facility) {
		rest = after
	}
	if strings.HasPrefix(rest, "last message repeated ") {
		p.Host, p.Text = host, rest
		return true
	}
	earlier := p.Host
	if p.Host = host; !p.cutTag(rest) {
		p.Host = earlier
		return false
	}
	return true
}

// splitTag reads "program: " or "program[pid]: ".
func splitTag(s string) (program, rest string, hasPID, ok bool) {
	tag, rest, _ := strings.Cut(s, " ")
	tag, ok = strings.CutSuffix(tag, ":")
	program, pid, hasPID := strings.Cut(tag, "[")
	if hasPID && (digits(pid) == 0 || pid[digits(pid):] != "]") {
		return "", s, false, false
	}
	return program, rest, hasPID, ok && program != "" && !isDigit(program[0]) && !strings.Contains(program, ":")
}

func (p *Parts) cutTag(s string) bool {
	program, rest, _, ok := splitTag(s)
	switch {
	case !ok:
		return false
	case program == Kernel:
		p.kernelMessage(rest)
	default:
		p.Program, p.Text = program, rest
	}
	return true
}

// cutLoneTag reads a syslog line whose date was cut off, and perhaps its host too.
func (p *Parts) cutLoneTag(s string) bool {
	if p.cutLoneTagOf("", s) {
		return true
	}
	host, rest, _ := strings.Cut(s, " ")
	return strings.HasPrefix(rest, "kernel: ") && IsHostName(host) && host != "the" && p.cutLoneTagOf(host, rest)
}

// cutLoneTagOf accepts only tags that cannot be the start of a message.
func (p *Parts) cutLoneTagOf(host, s string) bool {
	if program, _, hasPID, ok := splitTag(s); !ok || !hasPID && program != Kernel {
		return false
	}
	p.Host = host
	return p.cutTag(s)
}

// cutRFC5424 reads "1 time host program pid id data message", as rsyslog forwards it.
func (p *Parts) cutRFC5424(s string) bool {
	if !shaped(s, "1 0000-") {
		return false
	}
	fields := strings.SplitN(s, " ", 8)
	if len(fields) < 8 {
		return false
	}
	p.Stamp.wall, p.Host, p.Program, p.Text = fields[1], fields[2], fields[3], fields[7]
	if p.Program == Kernel {
		p.kernelMessage(p.Text)
	}
	return true
}

// The journal puts one of these between two boots: the first since systemd 247, and the second before.
const (
	JournalBoot   = "-- Boot "
	JournalReboot = "-- Reboot --"
)

// CutJournalMark recognises the journal's line between two boots, and returns the boot's ID if it has one.
func CutJournalMark(text string) (id string, isMark bool) {
	id, isMark = strings.CutPrefix(text, JournalBoot)
	if !isMark {
		return "", text == JournalReboot
	}
	return strings.CutSuffix(id, " --")
}
