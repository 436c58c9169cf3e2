package rpctrace

import (
	"math"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

// instant is the time of a line, in a form that is cheap to subtract.
type instant struct {
	micros int64
	scale  scale
	// stamp is empty for a tracepoint.
	stamp prefix.Stamp
}

type scale uint8

const (
	timeless scale = iota
	sinceBoot
	calendar
)

func afterBoot(seconds float64) instant {
	return instant{micros: int64(math.Round(seconds * 1e6)), scale: sinceBoot}
}

// since is 0 if the two cannot be compared, and negative if time went back.
func (i *instant) since(earlier *instant) time.Duration {
	if i.scale != earlier.scale {
		return 0
	}
	return time.Duration(i.micros-earlier.micros) * time.Microsecond
}

func (i *instant) moment() facts.Moment {
	m := i.stamp.Moment()
	if m.IsZero() && i.scale == sinceBoot {
		seconds := float64(i.micros) / 1e6
		m.Uptime = &seconds
	}
	return m
}

// clock reads log stamps. Calendar times are slow to parse, and many lines share one.
type clock struct{ last instant }

func (c *clock) logged(stamp prefix.Stamp) *instant {
	if seconds, ok := stamp.Uptime(); ok {
		c.last = afterBoot(seconds)
	} else if stamp != c.last.stamp {
		c.last = instant{}
		if wall := stamp.Moment().Wall; !wall.IsZero() {
			c.last = instant{micros: wall.UnixMicro(), scale: calendar}
		}
	}
	c.last.stamp = stamp
	return &c.last
}
