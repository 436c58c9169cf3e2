package rpctrace

import (
	"net/netip"
	"strconv"
	"strings"
)

// record is a line of tracefs, trace-cmd report or perf script.
type record struct {
	name   string
	event  *event
	fields string
	at     instant
	thread thread
}

// cutRecord finds "TIME: EVENT: FIELDS" in a line. What stands before the event may be missing.
func cutRecord(text string) (record, bool) {
	const mostWords = 10
	previous, rest := "", text
	for range mostWords {
		var word string
		word, rest = cutWord(rest)
		if len(word) > 1 && word[len(word)-1] == ':' && !isNumber(word) {
			word = word[:len(word)-1]
			name := word[strings.LastIndexByte(word, ':')+1:] // perf puts the group first.
			if e := events()[name]; e != nil {
				r := record{name: name, event: e, fields: strings.TrimLeft(rest, " ")}
				seconds, err := strconv.ParseFloat(strings.TrimSuffix(previous, ":"), 64)
				if err == nil && strings.Contains(previous, ".") && seconds < 1e10 && seconds >= 0 {
					r.at = afterBoot(seconds)
				}
				r.thread = threadOf(text)
				return r, true
			}
		}
		previous = word
	}
	return record{}, false
}

// threadOf reads "NAME-PID [CPU]" and perf's "NAME PID [CPU]".
func threadOf(text string) thread {
	head, _, found := strings.Cut(text, " [")
	if !found {
		return thread{}
	}
	head, _, _ = strings.Cut(head, " (")
	head = strings.TrimRight(head, " ")
	return thread{pid: decimal(head[strings.LastIndexAny(head, "- ")+1:]), mounting: strings.HasPrefix(head, "mount")}
}

// text returns the value of a field. Kernels move fields about, so none is taken by its position.
func (r *record) text(name string) string {
	for rest := r.fields; ; {
		at := strings.Index(rest, name)
		if at < 0 {
			return ""
		}
		whole := at == 0 || rest[at-1] == ' '
		rest = rest[at+len(name):]
		if whole && strings.HasPrefix(rest, "=") {
			value, _, _ := strings.Cut(rest[1:], " ")
			return value
		}
	}
}

func (r *record) number(name string) int { return decimal(r.text(name)) }

func (r *record) xid() uint32 { return uint32(hex(r.text("xid"))) }

func (r *record) endpoint(name string) netip.AddrPort { return endpoint(r.text(name)) }

// pair reads the "(12/0x81)" of a completion or the "(8/8)" of a connection event.
func (r *record) pair() (first int, second string, ok bool) {
	inside := r.fields[strings.LastIndexByte(r.fields, '(')+1:]
	before, second, ok := strings.Cut(inside, "/")
	return decimal(before), second, ok && isNumber(before) && strings.Contains(second, ")")
}

// key reads "task:ID@CLIENT". Since 5.16 both have eight hexadecimal digits; before they were decimal.
func (r *record) key() (key, bool) {
	word, _ := cutWord(r.fields)
	word, isTask := strings.CutPrefix(word, "task:")
	number, client, ok := strings.Cut(word, "@")
	if len(number) == 8 {
		return key{uint32(hex(number)), uint32(hex(client))}, isTask && len(client) == 8
	}
	return key{uint32(decimal(number)), uint32(decimal(client))}, isTask && ok
}

// call finds "nfsv4 READ" among the fields.
func (r *record) call() (program, procedure string) {
	for word, rest := cutWord(r.fields); word != ""; word, rest = cutWord(rest) {
		if !strings.ContainsAny(word, "=:") && strings.Contains(word, "v") {
			procedure, _ = cutWord(rest)
			return word, procedure
		}
	}
	return "", ""
}

// Two lines of the header of tracefs.
const (
	headerMark      = "# tracer: "
	overwrittenMark = "entries-written"
)

// reportsLostEvents recognises the marks of tracefs and of trace-cmd. Each processor has its own ring,
// so one that has wrapped leaves holes in the trace.
func reportsLostEvents(text string) bool {
	if counts := after(text, overwrittenMark+": "); counts != "" {
		return decimal(counts) < decimal(after(counts, "/"))
	}
	return strings.HasPrefix(text, "CPU:") &&
		(strings.Contains(text, "[LOST ") || strings.Contains(text, "EVENTS DROPPED]"))
}
