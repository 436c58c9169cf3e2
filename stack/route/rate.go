package route

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// rates is what a link runs at, and what it can be compared with. What is not known is empty.
type rates struct {
	// enabled and supported are the most that both ends have in common.
	active, enabled, supported facts.LinkRate
	// nearby is the most that any of its neighbours runs at.
	nearby     facts.LinkRate
	neighbours int
}

func (r *rates) addNeighbour(rate facts.LinkRate) {
	if rate.Width > 0 {
		r.nearby, r.neighbours = most(r.nearby, rate), r.neighbours+1
	}
}

// shortfall says how the link is slower than it should be. The severity is empty if it is not.
func (r *rates) shortfall() (diagnosis.Severity, string) {
	// Where this many neighbours are no faster, the site has chosen its cables so.
	const enoughAlike = 3
	active, could := r.active, r.supported.Speed
	switch {
	case active.Width == 0:
	case r.lostLanes():
		return diagnosis.Warning, fmt.Sprintf("runs at %v, on fewer than its four lanes", active)
	case slower(active.Speed, r.nearby.Speed) && slower(active.Speed, could):
		return diagnosis.Warning, fmt.Sprintf("runs at %v, though both ends can do more and its neighbours run at %s",
			active, r.nearby.Speed)
	case slower(active.Speed, r.nearby.Speed) && could == "":
		return diagnosis.Info, fmt.Sprintf("runs at %v and its neighbours at %s; what its ends can do was not shown",
			active, r.nearby.Speed)
	case !slower(active.Speed, could), r.enabled.Speed == active.Speed:
	case active.Speed == "SDR" || r.neighbours < enoughAlike:
		return diagnosis.Warning, fmt.Sprintf("runs at %v, though both ends can do %s", active, could)
	default:
		return diagnosis.Info, fmt.Sprintf("runs at %v like its neighbours, though both ends can do %s", active, could)
	}
	return "", ""
}

// lostLanes allows for split cables, which make two lanes normal from HDR on, and one with XDR.
func (r *rates) lostLanes() bool {
	const usual = 4
	width := r.active.Width
	if width >= usual || r.supported.Width == width {
		return false
	}
	if width == 2 && !slower(r.active.Speed, "HDR") || r.active.Speed == "XDR" {
		return r.supported.Width >= usual && r.enabled.Width != width
	}
	return true
}

// slower is false if either speed is unknown.
func slower(speed, than string) bool {
	return speed != "" && topology.LaneRate(speed) < topology.LaneRate(than)
}

func most(a, b facts.LinkRate) facts.LinkRate {
	if a.Speed == "" || slower(a.Speed, b.Speed) {
		a.Speed = b.Speed
	}
	return facts.LinkRate{Width: max(a.Width, b.Width), Speed: a.Speed}
}

func least(a, b facts.LinkRate) facts.LinkRate {
	if b.Speed == "" || slower(b.Speed, a.Speed) {
		a.Speed = b.Speed
	}
	return facts.LinkRate{Width: min(a.Width, b.Width), Speed: a.Speed}
}

// ratesOf compares a link with the others of its walk.
func ratesOf(l *link, all []*link) rates {
	near := l.ends[0].port
	r := rates{active: near.Active}
	if len(l.ends) > 1 {
		far := l.ends[1].port
		r.enabled, r.supported = least(near.Enabled, far.Enabled), least(near.Supported, far.Supported)
	}
	for _, other := range all {
		if other != l {
			r.addNeighbour(other.ends[0].port.Active)
		}
	}
	return r
}
