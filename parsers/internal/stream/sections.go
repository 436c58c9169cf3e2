package stream

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/hostlist"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

// maxRepeats bounds the work for output that many hosts share, in lines times hosts.
const maxRepeats = 5_000_000

// ErrTooManyRepeats says that some of the output under a range of hosts was not read.
var ErrTooManyRepeats = fmt.Errorf("its ranges of hosts stand for more than %d lines; split it by host", maxRepeats)

// section is the output under a heading of clush -b, dshbak or Ansible.
type section struct {
	// hosts all printed it. There are none outside a section.
	hosts []*host
	// isJSON says that Ansible prints a task's result, and hadOutput that its stdout or stderr has been read.
	isAnsible, isJSON, hadOutput bool
}

var (
	ansibleHeading = lazy.Regexp(`^(?:([\w.-]+) \| (?:CHANGED|SUCCESS|FAILED|UNREACHABLE|success)\b|` +
		`(?:ok|changed|fatal|failed): \[([\w.-]+)(?: -> ([\w.-]+)[^\]]*)?\])`)
	// hostRange is a list of hosts, to which clush adds their number.
	hostRange = lazy.Regexp(`^([\w.,\[\]-]+)(?: \(\d+\))?$`)
)

// isRule recognises the line above and below a heading: clush prints 15 dashes, and dshbak 16.
func isRule(text string) bool {
	return (len(text) == 15 || len(text) == 16) && strings.Trim(text, "-") == ""
}

// ansibleHost returns the host whose result starts at this line, or "".
func ansibleHost(text string) string {
	if !strings.Contains(text, " | ") && !strings.Contains(text, ": [") {
		return ""
	}
	match := ansibleHeading().FindStringSubmatch(text)
	switch {
	case match == nil:
		return ""
	case match[3] != "":
		return match[3] // The task was delegated.
	}
	return match[1] + match[2]
}

// expandRange returns nil unless text is a list of hosts.
func expandRange(text string) []string {
	match := hostRange().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	names, err := hostlist.Expand(match[1])
	if err != nil || slices.ContainsFunc(names, func(name string) bool { return !prefix.IsHostName(name) }) {
		return nil
	}
	return names
}

// noteSection looks at each line that is not a log's, and moves to the hosts of a heading that it completes.
func (s *Stream) noteSection(text string) {
	t := &s.hosts
	above, title := t.lastLines[0], t.lastLines[1]
	t.lastLines = [2]string{title, text}
	if name := ansibleHost(text); name != "" {
		s.startSection([]string{name})
		t.section.isAnsible, t.section.isJSON = true, strings.Contains(text, "=> ")
		return
	}
	// People underline a word such as "Summary" too.
	if isRule(above) && isRule(text) && (t.fannedOutBy != nil || t.hadSections || looksLikeClusterName(title)) {
		s.startSection(expandRange(title))
	}
}

func (s *Stream) startSection(names []string) {
	if len(names) == 0 {
		return
	}
	t := &s.hosts
	t.visit(t.named(names[0]))
	t.section, t.hadSections = section{hosts: t.allNamed(names)}, true
}

func (t *hostTable) allNamed(names []string) []*host {
	hosts := make([]*host, len(names))
	for i, name := range names {
		hosts[i] = t.named(name)
	}
	return hosts
}

// sharing returns the hosts of a line that stands for several, and otherwise nil.
func (t *hostTable) sharing(name string) []*host {
	hosts := t.section.hosts
	if name != "" {
		if !isRange(name) {
			return nil
		}
		if name != t.lastRange && t.repeats <= maxRepeats {
			t.lastRange, t.inLastRange = name, t.allNamed(expandRange(name))
		}
		hosts = t.inLastRange
	}
	if len(hosts) < 2 {
		return hosts
	}
	t.repeats += len(hosts)
	if t.repeats > maxRepeats {
		return []*host{}
	}
	return hosts
}

func isRange(name string) bool { return strings.Contains(name, "[") || strings.Contains(name, ",") }
