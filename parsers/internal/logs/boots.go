package logs

import (
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// numberBoots lists the host's boots, and says of each event in which one it lies.
func (g *log) numberBoots() {
	record := &g.host.Log
	if len(record.Events) == 0 && len(g.clock.marks) == 0 {
		return
	}
	record.NewestFirst = g.clock.newestFirst
	boots, indexOf := distinctBoots(g.clock.marks)
	record.Boots = nil
	for i, boot := range boots {
		record.Boots = append(record.Boots, *boot)
		record.Boots[i].Start.Boot = i + 1 - len(boots)
	}

	// The first boot of each output ends the lines above it, also where those have no calendar time.
	firstOf := map[int]*facts.Boot{}
	for _, mark := range slices.Backward(g.clock.marks) {
		firstOf[mark.input] = mark.boot
	}
	for i := range record.Events {
		e, at := &record.Events[i], g.places[i]
		index := len(boots) - 1
		switch {
		case !e.Last.Wall.IsZero():
			index = lastBootBy(boots, e.Last)
			if at.boot != nil && !record.NewestFirst {
				index = max(index, indexOf[at.boot]) // A clock is often set back soon after a boot.
			}
		case at.boot != nil:
			index = indexOf[at.boot]
		case firstOf[at.input] != nil:
			index = indexOf[firstOf[at.input]] - 1
		}
		e.First.Boot, e.Last.Boot = index+1-len(boots), index+1-len(boots)
	}
}

// lastBootBy returns the index of the boot in which a calendar time lies, and -1 before the first.
func lastBootBy(boots []*facts.Boot, at facts.Moment) int {
	for i, boot := range slices.Backward(boots) {
		since, known := facts.Moment{Wall: at.Wall}.Sub(boot.Start)
		if since >= 0 || !known {
			return i
		}
	}
	return -1
}

// distinctBoots puts the signs of boots in order, and makes one of those that show the same boot.
func distinctBoots(marks []place) (boots []*facts.Boot, indexOf map[*facts.Boot]int) {
	apart := func(a, b place) (time.Duration, bool) {
		return facts.Moment{Wall: a.boot.Start.Wall}.Sub(b.boot.Start)
	}
	marks = slices.Clone(marks)
	if !slices.ContainsFunc(marks, func(m place) bool { return m.boot.Start.Wall.IsZero() }) {
		slices.SortStableFunc(marks, func(a, b place) int {
			d, _ := apart(a, b)
			return int(d / time.Second)
		})
	}
	const quickestBoot = 30 * time.Second
	indexOf = map[*facts.Boot]int{}
	for i, mark := range marks {
		isNew := i == 0
		if !isNew {
			d, dated := apart(mark, marks[i-1])
			// Two outputs of dmesg are far more often of one boot than of two.
			isNew = dated && d.Abs() > quickestBoot || !dated && mark.input == marks[i-1].input
		}
		if isNew {
			boots = append(boots, mark.boot)
		}
		indexOf[mark.boot] = len(boots) - 1
	}
	return boots, indexOf
}
