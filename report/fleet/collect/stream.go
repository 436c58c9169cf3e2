package collect

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/text"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/hostlist"
)

// mostRepeated limits the bytes that labels such as node[1-9999] multiply an input by.
const mostRepeated = 1 << 30

// textSample is how much of an input shows an encoding that cannot be read.
const textSample = 512

var errTooMuch = fmt.Errorf("it stands for more than %d hosts, or for more than a gigabyte of their output",
	hostlist.Most)

// stream sorts the lines of one input by the host that printed them.
type stream struct {
	source  string
	entries []entry
	// whole is as in Options.
	whole bool
	// fanOut is set once the input is known to be the output of many hosts.
	fanOut bool

	// A host may stand behind several labels: clush -bL folds each line by itself.
	byLabel map[string][]*speaker
	byName  map[string]*speaker
	named   []*speaker
	// A line with no label belongs to the block that it stands in, or else to unnamed.
	block   []*speaker
	unnamed *speaker
	// title holds the lines that may turn out to begin a block.
	title []string

	repeated int
	failure  error
}

// speaker is one host of a stream.
type speaker struct {
	transcript
	name    string
	objects int
	// said is the line that best explains why there is no report, and ending what the launcher said.
	said, ending string
}

// readStream returns what each host in an input had to say. An error leaves what came before it good.
func readStream(source string, from io.Reader, buffer []byte, whole bool) ([]entry, error) {
	s := &stream{source: source, whole: whole, byLabel: map[string][]*speaker{}, byName: map[string]*speaker{}}
	s.unnamed = s.newSpeaker("")
	s.block = []*speaker{s.unnamed}
	decoded := bufio.NewReader(text.NewReader(from))
	start, _ := decoded.Peek(textSample) // an error comes again with the next read
	// Other bytes that are no text may come from one host, and must not cost the others' reports.
	if errors.Is(text.Check(start), text.ErrWide) {
		return nil, text.ErrWide
	}
	lines := bufio.NewScanner(decoded)
	lines.Buffer(buffer, longestReport)
	lines.Split(splitLines())
	for s.failure == nil && lines.Scan() {
		s.line(asShown(lines.Bytes()))
	}
	s.finish()
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return s.entries, errTooLong
	}
	return s.entries, cmp.Or(s.failure, lines.Err())
}

// splitLines searches each byte once. bufio.ScanLines starts again after each read, which takes
// minutes for a line that never ends.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

func (s *stream) line(line []byte) {
	if s.blockTitle(line) {
		return
	}
	if label, text, ok := cutLabel(line); ok {
		speakers := s.byLabel[string(label)]
		if speakers == nil && isLauncher(string(label)) {
			s.launcherMessage(text)
			return
		}
		if speakers == nil {
			speakers = s.speakers(string(label))
		}
		if speakers != nil {
			s.tell(speakers, text)
			return
		}
	}
	s.tell(s.block, line)
}

func (s *stream) tell(speakers []*speaker, line []byte) {
	if !s.afford((len(speakers) - 1) * (len(line) + 1)) {
		return
	}
	for _, one := range speakers {
		if !one.take(line) {
			one.remember(line)
		}
	}
}

func (s *stream) afford(repeated int) bool {
	if s.repeated += repeated; s.repeated > mostRepeated || len(s.named) > hostlist.Most ||
		len(s.entries) > hostlist.Most {
		s.failure = errTooMuch
	}
	return s.failure == nil
}

// blockTitle takes the three lines that begin a block: a rule, the hosts, and a rule.
func (s *stream) blockTitle(line []byte) bool {
	switch {
	case len(s.title) == 2 && isRule(line):
		if s.block, s.fanOut = s.speakers(s.title[1]), true; s.block == nil {
			s.block = []*speaker{s.unnamed}
		}
		s.title = nil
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
	s.unnamed.remember(text)
	if parts := launcherMessage().FindSubmatch(text); parts != nil {
		speakers, ending := s.speakers(string(parts[1])), excerpt(parts[2])
		s.afford(len(speakers))
		for _, one := range speakers {
			one.ending, s.fanOut = ending, true
		}
	}
}

// speakers returns nil for a label that is no list of hosts.
func (s *stream) speakers(label string) []*speaker {
	if known := s.byLabel[label]; known != nil || isMessagePrefix(label) {
		return known
	}
	const costOfAName = 100
	names, err := hostlist.Expand(label[strings.LastIndexByte(label, '@')+1:])
	if err != nil || !s.afford(max(0, len(names)-1)*costOfAName) {
		return nil
	}
	for _, name := range names {
		if s.byName[name] == nil {
			s.byName[name] = s.newSpeaker(name)
			s.named = append(s.named, s.byName[name])
		}
		s.byLabel[label] = append(s.byLabel[label], s.byName[name])
	}
	return s.byLabel[label]
}

func (s *stream) newSpeaker(name string) *speaker {
	fresh := &speaker{name: name}
	fresh.found = func(object []byte, broken error) {
		if fresh.objects++; !s.afford(0) {
			return
		}
		s.fanOut = s.fanOut || name != ""
		var report *diagnosis.Report
		if broken == nil {
			report, broken = decodeReport(object, s.whole)
		}
		if broken != nil {
			s.entries = append(s.entries,
				entry{label: name, claimed: hostIn(object), source: s.source, problem: broken.Error()})
			return
		}
		s.entries = append(s.entries, entry{label: name, claimed: report.Host, source: s.source, report: report})
	}
	return fresh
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

func excerpt(line []byte) string { return fmt.Sprintf("%.200s", bytes.TrimSpace(line)) }

// finish accounts for the hosts that printed no report.
func (s *stream) finish() {
	s.unnamed.end()
	for _, one := range s.named {
		one.end()
		// Without a report or a launcher's word, labels differ from prose only by being on every line.
		s.fanOut = s.fanOut || s.unnamed.said == "" && (len(s.named) > 1 || strings.ContainsAny(one.name, "0123456789"))
	}
	for _, one := range s.named {
		if s.fanOut && one.objects == 0 {
			s.entries = append(s.entries,
				entry{label: one.name, source: s.source, said: one.said, ending: one.ending, silent: true})
		}
		if !s.fanOut && s.unnamed.said == "" {
			s.unnamed.said = one.name + ": " + one.said
		}
	}
	if !s.fanOut && s.unnamed.objects == 0 {
		s.entries = append(s.entries, entry{source: s.source, said: s.unnamed.said, silent: true})
	}
}
