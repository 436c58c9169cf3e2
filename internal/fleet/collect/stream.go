package collect

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/fleet/hostlist"
)

var errTooManyHosts = fmt.Errorf("it names more than %d hosts", hostlist.Most)

// stream sorts the lines of one input by the host that printed them.
type stream struct {
	source  string
	entries []entry
	// fanOut is set once the input is known to be the output of many hosts.
	fanOut bool

	byLabel map[string]*speaker
	labeled []*speaker
	// unlabeled owns the lines that have no label, unless they stand in a block.
	unlabeled, block *speaker
	// title holds the lines that may turn out to begin a block.
	title   []string
	hosts   int
	failure error
}

// speaker is the one or more hosts behind a label.
type speaker struct {
	transcript
	hosts   []string
	objects int
	// said is the line that best explains why there is no report, and ending what the launcher said.
	said, ending string
}

// readStream returns what each host in an input had to say. An error leaves what came before it good.
func readStream(source string, from io.Reader, buffer []byte) ([]entry, error) {
	s := &stream{source: source, byLabel: map[string]*speaker{}}
	s.unlabeled = s.newSpeaker([]string{""})
	lines := bufio.NewScanner(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(buffer, longestReport)
	for s.failure == nil && lines.Scan() {
		s.line(lines.Bytes())
	}
	s.finish()
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return s.entries, errTooLong
	}
	return s.entries, cmp.Or(s.failure, lines.Err())
}

func (s *stream) line(line []byte) {
	if bytes.IndexByte(line, '\x1b') >= 0 {
		line = colour().ReplaceAll(line, nil)
	}
	if s.blockTitle(line) {
		return
	}
	if label, text, ok := cutLabel(line); ok {
		if known := s.byLabel[string(label)]; known != nil {
			known.hear(text)
			return
		}
		if isLauncher(string(label)) {
			s.launcherMessage(text)
			return
		}
		if !isMessagePrefix(string(label)) {
			if fresh := s.speaker(string(label)); fresh != nil {
				fresh.hear(text)
				return
			}
		}
	}
	cmp.Or(s.block, s.unlabeled).hear(line)
}

// blockTitle takes the three lines that begin a block: a rule, the hosts, and a rule.
func (s *stream) blockTitle(line []byte) bool {
	switch {
	case len(s.title) == 2 && isRule(line):
		s.block, s.fanOut, s.title = s.speaker(s.title[1]), true, nil
	case isRule(line):
		s.title = []string{""}
	case len(s.title) == 1 && blockTitle().Match(line):
		s.title = append(s.title, string(blockTitle().FindSubmatch(line)[1]))
	default:
		s.title = nil
		return false
	}
	return true
}

func (s *stream) launcherMessage(text []byte) {
	if parts := launcherMessage().FindSubmatch(text); parts != nil && !isMessagePrefix(string(parts[1])) {
		if about := s.speaker(string(parts[1])); about != nil {
			about.ending, s.fanOut = excerpt(parts[2]), true
			return
		}
	}
	s.unlabeled.remember(text)
}

// speaker returns nil for a label that is no list of hosts.
func (s *stream) speaker(label string) *speaker {
	if known := s.byLabel[label]; known != nil {
		return known
	}
	hosts, err := hostlist.Expand(label[strings.LastIndexByte(label, '@')+1:])
	if err != nil || len(hosts) == 0 {
		return nil
	}
	if s.hosts += len(hosts); s.hosts > 4*hostlist.Most { // a host may come in several lists
		s.failure = errTooManyHosts
		return nil
	}
	fresh := s.newSpeaker(hosts)
	s.byLabel[label], s.labeled = fresh, append(s.labeled, fresh)
	return fresh
}

func (s *stream) newSpeaker(hosts []string) *speaker {
	fresh := &speaker{hosts: hosts}
	fresh.found = func(object []byte, broken error) {
		var report *diagnosis.Report
		if broken == nil {
			report, broken = decodeReport(object)
		}
		if len(s.entries)+len(hosts) > 4*hostlist.Most {
			s.failure = errTooManyHosts
			return
		}
		fresh.objects++
		s.fanOut = s.fanOut || hosts[0] != ""
		for _, host := range hosts {
			e := entry{label: host, source: s.source, report: report}
			if broken != nil {
				e.problem, e.claimed = broken.Error(), hostIn(object)
			} else {
				e.claimed = report.Host
			}
			s.entries = append(s.entries, e)
		}
	}
	return fresh
}

func (s *speaker) hear(line []byte) {
	if !s.take(line) {
		s.remember(line)
	}
}

// remember keeps the last line, which follows any banner, but the first of a crash or of our own complaints.
func (s *speaker) remember(line []byte) {
	for _, telling := range []string{"nfsrdma-doctor: ", "panic: ", "fatal error: "} {
		if strings.HasPrefix(s.said, telling) {
			return
		}
	}
	s.said = excerpt(line)
}

func excerpt(line []byte) string {
	return fmt.Sprintf("%.200s", bytes.TrimSpace(line))
}

// finish accounts for the hosts that printed no report.
func (s *stream) finish() {
	s.unlabeled.end()
	for _, one := range s.labeled {
		one.end()
		// Without a report or a launcher's word, only names like a cluster's tell labels from prose.
		s.fanOut = s.fanOut || strings.ContainsAny(one.hosts[0], "0123456789") && s.unlabeled.said == ""
	}
	if !s.fanOut {
		if s.unlabeled.objects == 0 {
			said := s.unlabeled.said
			if said == "" && len(s.labeled) > 0 {
				said = s.labeled[0].hosts[0] + ": " + s.labeled[0].said
			}
			s.entries = append(s.entries, entry{source: s.source, said: said, silent: true})
		}
		return
	}
	for _, one := range s.labeled {
		if one.objects > 0 {
			continue
		}
		for _, host := range one.hosts {
			s.entries = append(s.entries, entry{label: host, source: s.source, said: one.said, ending: one.ending, silent: true})
		}
	}
}
