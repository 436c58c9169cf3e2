package stream

import (
	"encoding/json"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

var (
	// escapedLog matches an escaped line end before a time of dmesg or syslog.
	escapedLog = lazy.Regexp(`\\n(?:\[ *\d+\.\d+\]|\[?(?:\w{3} ){1,2}[ \d]\d \d\d:|\d{4}-\d\d-\d\dT)`)
	// resultString matches a string in Ansible's JSON: the output or the message of a task, or an element of a list.
	resultString = lazy.Regexp(`(?:^|"(?:[\w.]*(stdout|stderr)|msg)": )("(?:[^"\\]|\\.)*")(?:[,}]|$)`)
	unescaper    = strings.NewReplacer(`\r\n`, "\n", `\n`, "\n", `\t`, "\t")
)

// embeddedText returns the lines that a line holds as a quoted string, as Ansible and CI systems print a
// program's output. It reports false for any other line.
func (s *Stream) embeddedText() (string, bool) {
	p := &s.parts
	if p.Logged {
		return "", false
	}
	if s.hosts.section.isAnsible {
		if _, output, ok := strings.Cut(p.Text, " | (stdout) "); ok {
			return unescaper.Replace(output), true
		}
	}
	if s.hosts.section.isJSON {
		matches := resultString().FindAllStringSubmatch(p.Text, -1)
		if matches != nil {
			return s.hosts.section.resultText(matches), true
		}
	}
	if strings.Contains(p.Text, `\n`) && escapedLog().MatchString(p.Text) {
		return unescaper.Replace(p.Text), true
	}
	return "", false
}

// resultText leaves out stdout_lines where it only repeats stdout.
func (c *section) resultText(matches [][]string) string {
	var lines []string
	for _, match := range matches {
		var value string
		repeats := c.hadOutput && strings.HasPrefix(match[0], match[2])
		if json.Unmarshal([]byte(match[2]), &value) == nil && !repeats {
			lines = append(lines, value)
		}
		c.hadOutput = c.hadOutput || match[1] != ""
	}
	return strings.Join(lines, "\n")
}

// feedEmbedded feeds the lines inside s.parts, if it has any.
func (s *Stream) feedEmbedded() bool {
	text, ok := s.embeddedText()
	if !ok {
		return false
	}
	host := s.parts.Host
	for line := range strings.Lines(text) {
		s.parts.Split(strings.TrimRight(line, "\r\n"))
		if s.parts.Host == "" {
			s.parts.Host = host
		}
		s.feedMessage()
	}
	return true
}
