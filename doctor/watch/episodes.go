package watch

import (
	"maps"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// settle is how long a sign must stay away to be over. One that flickers makes two lines, not two a second.
const settle = 10 * time.Second

// episode is a sign from its first sample until it is over.
type episode struct {
	name, code  string
	status      diagnosis.Status
	first, last time.Time
	// gone is the first sample without it, since the last with it.
	gone time.Time
	// folded is the last sample in which a cause explained it.
	folded    time.Time
	announced bool
	// standing marks a warning that was there when the watch began, or that outlasted a fault.
	standing bool
	total    facts.Counters
	// logged is its sign's. oldNews says that the latest sample brought no newer line.
	logged  facts.Moment
	oldNews bool
}

// episodes holds the open ones by their signs' keys.
type episodes map[string]*episode

// see opens or prolongs an episode for each sign.
func (open episodes) see(now time.Time, signs []sign, atStart bool) (changes []facts.Change) {
	for _, s := range signs {
		e := open[s.key]
		if e == nil {
			e = &episode{name: s.name, code: s.code, status: s.status, first: now, total: facts.Counters{}}
			e.standing = atStart && s.status == diagnosis.StatusWarning
			open[s.key] = e
		}
		if s.status == diagnosis.StatusFault && e.status != s.status {
			e.status, e.standing, e.announced = s.status, false, false
		}
		newer, known := s.logged.Sub(e.logged)
		e.logged, e.oldNews = s.logged, known && newer <= 0
		if s.status == diagnosis.StatusFault && !e.oldNews {
			e.standing = false
		}
		// A consequence trails its cause a little. One that outlasts it has become news.
		if s.text == "" {
			e.folded = now
		} else if !e.announced && now.Sub(e.folded) >= settle {
			changes = append(changes, facts.Change{Time: now, Status: string(s.status), Code: s.code, Text: s.text})
			e.announced = true
		}
		e.last, e.gone = now, time.Time{}
		for name, rise := range s.risen {
			e.total[name] += rise
		}
	}
	return changes
}

// close ends the episodes whose signs have stayed away.
func (open episodes) close(now time.Time) (changes []facts.Change) {
	for _, key := range slices.Sorted(maps.Keys(open)) {
		e := open[key]
		if e.gone.IsZero() && !e.last.Equal(now) {
			e.gone = now
		}
		if now.Sub(e.last).Abs() < settle { // the clock may be set back
			continue
		}
		delete(open, key)
		// A counter that rose once has had its say.
		if e.announced && (e.status != "" || !e.last.Equal(e.first)) {
			changes = append(changes, facts.Change{
				Time: now, Status: string(diagnosis.StatusOK), Code: e.code, Text: e.describeEnd(),
			})
		}
	}
	return changes
}

func (e *episode) describeEnd() string {
	text := "Over at " + e.gone.Format(time.TimeOnly) + ", after " + units.Duration(e.gone.Sub(e.first)) + ": " + e.name
	if len(e.total) > 0 {
		text += " (" + counters.DescribeChanges(e.total) + ")"
	}
	return text
}

// trouble returns the worst status in the latest sample, or "" if all in it is standing.
// With onlyNew it passes over the log's lines that an earlier sample had.
func (open episodes) trouble(onlyNew bool) (worst diagnosis.Status) {
	for _, e := range open {
		if e.gone.IsZero() && !e.standing && (!onlyNew || !e.oldNews) && Worse(e.status, worst) {
			worst = e.status
		}
	}
	return worst
}

// hasObservedFault reports whether the latest sample has a fault that rests on more than the log.
func (open episodes) hasObservedFault() bool {
	for _, e := range open {
		if e.gone.IsZero() && e.status == diagnosis.StatusFault && e.logged.IsZero() {
			return true
		}
	}
	return false
}

// leaveStanding keeps what a fault has left behind from counting as a new incident.
func (open episodes) leaveStanding() {
	for _, e := range open {
		e.standing = e.status == diagnosis.StatusWarning || e.oldNews
	}
}
