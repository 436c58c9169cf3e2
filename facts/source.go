package facts

import (
	"strconv"
	"time"
)

// Source says where a fact was seen. Findings quote it as their evidence.
type Source struct {
	// Name is a file, an input's name, or the test that made the observation.
	Name string `json:"source"`
	// Line counts from 1, and is 0 where lines mean nothing.
	Line int    `json:"line,omitempty"`
	Text string `json:"text" redact:"quote"`
}

// NoYear is the year of a time that was logged without one: a leap year, so that every date exists in it.
// A log that passes New Year goes on into the year beside it.
const NoYear = 2000

// Moment is a point in time as a log gave it: by the calendar, since boot, both or neither.
type Moment struct {
	Wall time.Time `json:"wall,omitzero"`
	// Uptime is in seconds.
	Uptime *float64 `json:"uptime,omitempty"`
	// Boot counts as journalctl does: 0 is the host's last boot, and -1 the one before.
	Boot int `json:"boot,omitempty"`
}

// IsZero reports whether the time is unknown.
func (m Moment) IsZero() bool { return m.Wall.IsZero() && m.Uptime == nil }

// HasYear reports whether the calendar time came with its year.
func (m Moment) HasYear() bool {
	year := m.Wall.Year()
	return !m.Wall.IsZero() && (year < NoYear-1 || year > NoYear+1)
}

// Sub returns m - earlier, and false if the two share no clock. The calendar comes first, since
// uptime starts again at each boot.
func (m Moment) Sub(earlier Moment) (time.Duration, bool) {
	switch {
	case !m.Wall.IsZero() && !earlier.Wall.IsZero():
		return m.subByCalendar(earlier), true
	case m.Uptime != nil && earlier.Uptime != nil && m.Boot == earlier.Boot:
		return time.Duration((*m.Uptime - *earlier.Uptime) * float64(time.Second)), true
	}
	return 0, false
}

func (m Moment) subByCalendar(earlier Moment) time.Duration {
	const halfYear, mostOfAYear = 183 * 24 * time.Hour, 300 * 24 * time.Hour
	hasYear, earlierHasYear := m.HasYear(), earlier.HasYear()
	switch {
	case hasYear && earlierHasYear:
		return m.Wall.Sub(earlier.Wall)
	case hasYear:
		return -earlier.subByCalendar(m)
	case earlierHasYear:
		// Syslog has no zone either, and the other time's is the best guess.
		t := m.Wall
		t = time.Date(earlier.Wall.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(),
			earlier.Wall.Location())
		return subWithin(t, earlier.Wall, halfYear)
	}
	return subWithin(m.Wall, earlier.Wall, mostOfAYear)
}

// subWithin returns t - earlier, with t moved by a year if they are further apart than the limit.
func subWithin(t, earlier time.Time, limit time.Duration) time.Duration {
	apart := t.Sub(earlier)
	switch {
	case apart > limit:
		return t.AddDate(-1, 0, 0).Sub(earlier)
	case apart < -limit:
		return t.AddDate(1, 0, 0).Sub(earlier)
	}
	return apart
}

// OnCalendar gives a time since boot its calendar time, by a moment of that boot which has both.
func (m Moment) OnCalendar(by Moment) Moment {
	if !m.Wall.IsZero() || by.Wall.IsZero() {
		return m
	}
	const longestUptime = 20 * 365 * 24 * time.Hour
	since, known := m.Sub(by)
	if known && since.Abs() < longestUptime {
		m.Wall = by.Wall.Add(since).Truncate(time.Second)
	}
	return m
}

// String gives the time much as a log would. Syslog has no year, so none is shown.
func (m Moment) String() string {
	switch {
	case !m.Wall.IsZero():
		return m.Wall.Format(time.Stamp)
	case m.Uptime != nil:
		return strconv.FormatFloat(*m.Uptime, 'f', 3, 64) + " s after boot"
	}
	return ""
}
