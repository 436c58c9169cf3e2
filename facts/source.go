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
	Text string `json:"text"`
}

// NoYear is the year of a time that was logged without one: a leap year, so that every date exists in it.
const NoYear = 2000

// Moment is a point in time as a log gave it: by the calendar, since boot, both or neither.
type Moment struct {
	Wall time.Time `json:"wall,omitzero"`
	// Uptime is in seconds.
	Uptime *float64 `json:"uptime,omitempty"`
}

// IsZero reports whether the time is unknown.
func (m Moment) IsZero() bool { return m.Wall.IsZero() && m.Uptime == nil }

// Sub returns m - earlier, and false if the two share no clock. The calendar comes first, since
// uptime starts again at each boot.
func (m Moment) Sub(earlier Moment) (time.Duration, bool) {
	switch {
	case !m.Wall.IsZero() && !earlier.Wall.IsZero():
		return inYearOf(m.Wall, earlier.Wall).Sub(inYearOf(earlier.Wall, m.Wall)), true
	case m.Uptime != nil && earlier.Uptime != nil:
		return time.Duration((*m.Uptime - *earlier.Uptime) * float64(time.Second)), true
	}
	return 0, false
}

// inYearOf moves a time without a year to where it can be compared with the other.
func inYearOf(t, other time.Time) time.Time {
	const halfYear = 183 * 24 * time.Hour
	switch {
	case t.Year() != NoYear:
	case other.Year() != NoYear:
		if t = t.AddDate(other.Year()-NoYear, 0, 0); t.Sub(other) > halfYear {
			return t.AddDate(-1, 0, 0)
		} else if other.Sub(t) > halfYear {
			return t.AddDate(1, 0, 0)
		}
	case t.Month() == time.January && other.Month() == time.December:
		return t.AddDate(1, 0, 0)
	}
	return t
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
