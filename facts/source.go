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
		return m.Wall.Sub(earlier.Wall), true
	case m.Uptime != nil && earlier.Uptime != nil:
		return time.Duration((*m.Uptime - *earlier.Uptime) * float64(time.Second)), true
	}
	return 0, false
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
