package logs

import (
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	// longPause ends an episode of a message.
	longPause = 15 * time.Minute
	// A message keeps mostEpisodes apart, and fewEpisodes once its host or all hosts together have many events.
	mostEpisodes, fewEpisodes = 32, 3
	manyOfAHost, manyOfAll    = 1024, 32_768
)

// episode returns the event to which a line of the message belongs, and starts one if need be.
func (g *log) episode(m *message, at facts.Moment) *facts.Event {
	for i, index := range slices.Backward(m.episodes) {
		if g.continues(index, at) {
			m.episodes = append(slices.Delete(m.episodes, i, i+1), index)
			g.places[index] = g.clock.place
			return &g.host.Log.Events[index]
		}
	}

	most := mostEpisodes
	if len(g.places) > manyOfAHost || *g.allEvents > manyOfAll {
		most = fewEpisodes
	}
	index := len(g.places)
	if len(m.episodes) >= most {
		index = g.mergeOldest(m)
	} else {
		*g.allEvents++
		g.host.Log.Events = append(g.host.Log.Events, facts.Event{})
		g.places = append(g.places, place{})
	}
	m.episodes = append(m.episodes, index)
	g.host.Log.Events[index] = facts.Event{Signature: m.signature.ID, Fields: m.fields}
	g.places[index] = g.clock.place
	return &g.host.Log.Events[index]
}

// continues reports whether a line at that time belongs to the event. One whose time is unknown does.
func (g *log) continues(index int, at facts.Moment) bool {
	was, now := g.places[index], g.clock.place
	if was.input == now.input && was.boot != now.boot {
		return false
	}
	e := &g.host.Log.Events[index]
	sinceLast, _ := at.Sub(e.Last)
	if sinceLast >= 0 {
		return sinceLast <= longPause
	}
	untilFirst, _ := e.First.Sub(at)
	return untilFirst <= longPause
}

// mergeOldest makes one of the message's two oldest episodes, and returns the index that is then free.
func (g *log) mergeOldest(m *message) int {
	events := g.host.Log.Events
	slices.SortStableFunc(m.episodes, func(a, b int) int {
		apart, _ := facts.Moment{Wall: events[a].Last.Wall}.Sub(events[b].Last)
		return int(apart / time.Second)
	})
	free := m.episodes[0]
	m.episodes = slices.Delete(m.episodes, 0, 1)
	oldest, next := &events[free], &events[m.episodes[0]]
	next.First, next.Merged = oldest.First, true
	next.Count += oldest.Count
	next.Rapid = max(next.Rapid, oldest.Rapid)
	next.Samples = []facts.Source{oldest.Samples[0], next.Samples[len(next.Samples)-1]}
	return free
}
