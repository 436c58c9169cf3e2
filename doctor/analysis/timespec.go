package analysis

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

const day = 24 * time.Hour

var errTimeSpec = errors.New(`write a time as journalctl takes it: "2026-03-04 02:10", 02:10, yesterday, -2h or "3 days ago"`)

// timeSpec is a time in one of the forms of systemd.time(7), with the log's end for "now".
type timeSpec struct {
	// date is set for a time that names its day, and zoned if it names its zone too.
	date  time.Time
	zoned bool
	// offset counts from the log's end or, with fromMidnight, from the start of its last day.
	offset       time.Duration
	fromMidnight bool
}

var weekday = lazy.Regexp(`(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +`)

// parseTimeSpec returns nil for an empty text.
func parseTimeSpec(text string) (*timeSpec, error) {
	text = weekday().ReplaceAllString(strings.TrimSpace(text), "")
	days, isDay := map[string]time.Duration{"yesterday": -day, "today": 0, "tomorrow": day}[text]
	switch {
	case text == "":
		return nil, nil
	case text == "now":
		return &timeSpec{}, nil
	case isDay:
		return &timeSpec{offset: days, fromMidnight: true}, nil
	case text[0] == '@':
		span, err := parseSpan(text[1:])
		return &timeSpec{date: time.Unix(0, 0).Add(span).UTC(), zoned: true}, err
	case text[0] == '-', strings.HasSuffix(text, " ago"):
		span, err := parseSpan(strings.TrimSuffix(strings.TrimPrefix(text, "-"), " ago"))
		return &timeSpec{offset: -span}, err
	case text[0] == '+', strings.HasSuffix(text, " left"):
		span, err := parseSpan(strings.TrimSuffix(strings.TrimPrefix(text, "+"), " left"))
		return &timeSpec{offset: span}, err
	}
	return parseDate(text)
}

func parseDate(text string) (*timeSpec, error) {
	for _, clock := range []string{time.TimeOnly, "15:04"} {
		if t, err := time.Parse(clock, text); err == nil {
			return &timeSpec{offset: t.Sub(midnightOf(t)), fromMidnight: true}, nil
		}
	}
	for _, date := range []string{time.DateOnly, "06-01-02"} {
		for _, clock := range []string{"", " 15:04", " 15:04:05", "T15:04", "T15:04:05"} {
			for _, zone := range []string{"", " UTC", "Z07:00", "Z0700", " Z07:00", " Z0700"} {
				if t, err := time.Parse(date+clock+zone, text); err == nil {
					return &timeSpec{date: t, zoned: zone != ""}, nil
				}
			}
		}
	}
	return nil, errTimeSpec
}

var spanUnits = []struct {
	names string
	size  time.Duration
}{
	{" us usec µs ", time.Microsecond},
	{" ms msec ", time.Millisecond},
	{"  s sec second seconds ", time.Second},
	{" m min minute minutes ", time.Minute},
	{" h hr hour hours ", time.Hour},
	{" d day days ", day},
	{" w week weeks ", 7 * day},
	{" M month months ", 2_629_800 * time.Second},
	{" y year years ", 31_557_600 * time.Second},
}

var spanPart = lazy.Regexp(`^ *(\d+(?:\.\d+)?) *(\pL*)`)

// parseSpan reads "1h 30min". A number without a unit is seconds.
func parseSpan(text string) (time.Duration, error) {
	const longest = 200 * 365 * day
	total := 0.0
	for {
		part := spanPart().FindStringSubmatch(text)
		if part == nil {
			return 0, errTimeSpec
		}
		var size time.Duration
		for _, unit := range spanUnits {
			if strings.Contains(unit.names, " "+part[2]+" ") {
				size = unit.size
			}
		}
		number, _ := strconv.ParseFloat(part[1], 64)
		total += number * float64(size)
		if size == 0 || total > float64(longest) {
			return 0, errTimeSpec
		}
		text = text[len(part[0]):]
		if text == "" {
			return time.Duration(total), nil
		}
	}
}

func midnightOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location())
}

// at places the time in a log that has this end. It is zero if the log lacks the clock for it, or t is nil.
func (t *timeSpec) at(end facts.Moment) facts.Moment {
	switch {
	case t == nil:
		return facts.Moment{}
	case !t.date.IsZero():
		return facts.Moment{Wall: t.dateIn(end)}
	case t.fromMidnight && end.Wall.IsZero():
		return facts.Moment{}
	case t.fromMidnight:
		return facts.Moment{Wall: midnightOf(end.Wall).Add(t.offset)}
	}
	var at facts.Moment
	if !end.Wall.IsZero() {
		at.Wall = end.Wall.Add(t.offset)
	}
	if end.Uptime != nil {
		uptime := *end.Uptime + t.offset.Seconds()
		at.Uptime = &uptime
	}
	return at
}

// dateIn reads a date without a zone by the log's own clock, and drops its year if the log has none.
func (t *timeSpec) dateIn(end facts.Moment) time.Time {
	d, year := t.date, t.date.Year()
	switch {
	case end.Wall.IsZero(), end.HasYear() && t.zoned:
		return d
	case end.HasYear():
	case end.Wall.Year() > facts.NoYear && d.Month() > end.Wall.Month():
		year = facts.NoYear
	default:
		year = end.Wall.Year()
	}
	return time.Date(year, d.Month(), d.Day(), d.Hour(), d.Minute(), d.Second(), d.Nanosecond(), end.Wall.Location())
}
