package prefix

import (
	"strconv"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Stamp is the time of a line. The calendar time stays text until it is asked for, since few lines
// of a large log ever need it.
type Stamp struct {
	wall   string
	micros int64
	// sinceBoot says that micros is set.
	sinceBoot bool
	// Boot is the ID of the boot, which only the records of the journal and of log stores have.
	Boot string
}

// Uptime returns the seconds since boot, if the line gave them.
func (s Stamp) Uptime() (float64, bool) { return float64(s.micros) / 1e6, s.sinceBoot }

// Moment returns the time by both clocks.
func (s Stamp) Moment() facts.Moment {
	m := facts.Moment{Wall: parseWall(s.wall)}
	if s.sinceBoot {
		seconds, _ := s.Uptime()
		m.Uptime = &seconds
	}
	return m
}

// farFuture, in microseconds since 1970, keeps out the years that JSON cannot hold.
const farFuture = 1e17

var layouts = []string{
	time.Stamp, time.ANSIC, time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", time.DateTime,
	"2006-01-02 15:04:05Z07:00",
}

func parseWall(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			if t.Year() == 0 {
				t = t.AddDate(facts.NoYear, 0, 0)
			}
			return t
		}
	}
	if micros, err := strconv.ParseInt(strings.Replace(text, ".", "", 1), 10, 64); err == nil &&
		0 <= micros && micros < farFuture {
		return time.UnixMicro(micros).UTC()
	}
	return time.Time{}
}

// cutSeconds reads "12.345678" as microseconds.
func cutSeconds(s string) (micros int64, rest string, ok bool) {
	const mostDigits = 11
	i := 0
	for ; i < len(s) && isDigit(s[i]); i++ {
		micros = micros*10 + int64(s[i]-'0')
	}
	if i == 0 || i > mostDigits || i+1 >= len(s) || s[i] != '.' || !isDigit(s[i+1]) {
		return 0, s, false
	}
	places := 0
	for i++; i < len(s) && isDigit(s[i]); i++ {
		if places < 6 {
			micros = micros*10 + int64(s[i]-'0')
			places++
		}
	}
	for ; places < 6; places++ {
		micros *= 10
	}
	return micros, s[i:], true
}

// cutSyslogTime reads "Jan  2 15:04:05", with a month in any language and an optional fraction.
func cutSyslogTime(s string) (stamp, rest string, ok bool) {
	month := strings.IndexByte(s[:min(len(s), 9)], ' ')
	if month < 3 || isDigit(s[0]) || s[month-1] == ':' {
		return "", s, false
	}
	rest = trimLeft(s[month:])
	day := digits(rest)
	if day == 0 || day > 2 {
		return "", s, false
	}
	rest = trimLeft(rest[day:])
	if !shaped(rest, "00:00:00") {
		return "", s, false
	}
	rest = skipFraction(rest[len("00:00:00"):])
	return s[:len(s)-len(rest)], rest, true
}

// cutISOTime reads "2006-01-02T15:04:05" with an optional fraction and zone.
func cutISOTime(s string) (stamp, rest string, ok bool) {
	if !shaped(s, "0000-00-00T00:00:00") && !shaped(s, "0000-00-00 00:00:00") {
		return "", s, false
	}
	rest = skipFraction(s[len(time.DateTime):])
	for _, zone := range []string{"Z", "+00:00", "-00:00", "+0000", "-0000"} {
		if shaped(rest, zone) {
			rest = rest[len(zone):]
			break
		}
	}
	return s[:len(s)-len(rest)], rest, true
}

func skipFraction(s string) string {
	if shaped(s, ".0") || shaped(s, ",0") {
		return s[1+digits(s[1:]):]
	}
	return s
}

// shaped reports whether s starts like the shape, in which 0 stands for any digit.
func shaped(s, shape string) bool {
	if len(s) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if s[i] != shape[i] && (shape[i] != '0' || !isDigit(s[i])) {
			return false
		}
	}
	return true
}

func digits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return (c|0x20)-'a' <= 'z'-'a' }

func trimLeft(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t') {
		s = s[1:]
	}
	return s
}

func trimRight(s string) string {
	for s != "" && (s[len(s)-1] == ' ' || s[len(s)-1] == '\t') {
		s = s[:len(s)-1]
	}
	return s
}
