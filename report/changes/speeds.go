package changes

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// speed is a measurement that says how fast something is.
type speed struct {
	measurement, name string
	// leastChange is set for a time. A smaller difference is noise, whatever the ratio.
	leastChange time.Duration
}

const readRate = "read_bytes_per_second"

const (
	// A processor that wakes from deep sleep adds this much to a call.
	wakingUp = 200 * time.Microsecond
	// A wait is the difference of two round trips, and near 0 when all is well.
	waiting = 10 * time.Millisecond
)

var speeds = []speed{
	{readRate, "read speed", 0},
	{"rpc_round_trip_seconds", "round trip", wakingUp},
	{"path_bytes_per_second", "path's bandwidth", 0},
	{"path_round_trip_seconds", "path's latency", wakingUp},
	{"thread_wait_seconds", "wait for a server thread", waiting},
	{"first_read_wait_seconds", "wait for storage", waiting},
	{"stable_write_seconds", "stable write", waiting},
	{"traffic_bytes_per_second", "RDMA bandwidth", 0},
	{"traffic_latency_median_seconds", "RDMA latency", wakingUp},
}

// The tests are short, so two runs on a sound host differ, by more than double on a busy one. These are the
// ratios from which a speed has changed, and from which it is worse.
const (
	rateChanged, rateWorse = 3, 4
	longReadChanged        = 2
	timeChanged, timeWorse = 3, 5
)

// speeds gives one change for each speed and mount: that of the size and direction which differs most.
func (p *pair) speeds() (found []Change) {
	shared := false
	for _, s := range speeds {
		before, after := figures(p.before, s.measurement, p.nameAfter), figures(p.after, s.measurement, sameName)
		widest := map[string]float64{}
		byTarget := map[string]Change{}
		for _, key := range slices.SortedFunc(maps.Keys(before), compareFigures) {
			was, is := before[key], after[key]
			if is == 0 {
				continue
			}
			shared = true
			p.compared++
			ratio := max(was/is, is/was)
			c, changed := s.compare(key.target, was, is)
			if s.measurement == readRate && ratio >= longReadChanged {
				changed = p.readsDiffer(key.target, was, is)
			}
			if changed && ratio > widest[key.target] {
				widest[key.target], byTarget[key.target] = ratio, c
			}
		}
		for _, target := range slices.Sorted(maps.Keys(byTarget)) {
			found = append(found, byTarget[target])
		}
	}
	if !shared && (hasSpeeds(p.before) || hasSpeeds(p.after)) {
		p.notes = append(p.notes, "No speed was measured in both runs")
	}
	return found
}

func hasSpeeds(r *diagnosis.Report) bool {
	return slices.ContainsFunc(speeds, func(s speed) bool { return len(figures(r, s.measurement, sameName)) > 0 })
}

func (s speed) compare(target string, was, is float64) (c Change, changed bool) {
	c = Change{Kind: Speed, What: s.name, Of: target, Before: units.ByteRate(was), After: units.ByteRate(is)}
	ratio, slower := max(was/is, is/was), is < was
	changed, c.Worse = ratio >= rateChanged, slower && ratio >= rateWorse
	if s.leastChange > 0 {
		c.Before, c.After = units.Duration(units.Seconds(was)), units.Duration(units.Seconds(is))
		slower = is > was
		changed = ratio >= timeChanged && units.Seconds(math.Abs(is-was)) >= s.leastChange
		c.Worse = slower && ratio >= timeWorse
	}
	c.Remark = times(ratio) + " faster"
	if slower {
		c.Remark = times(ratio) + " slower"
	}
	return c, changed
}

func times(ratio float64) string {
	digits := 1
	if ratio >= 10 {
		digits = 0
	}
	return strconv.FormatFloat(ratio, 'f', digits, 64) + " times"
}

// readsDiffer trusts long reads sooner, and not a slower one that is so much shorter that this may be why.
func (p *pair) readsDiffer(target string, was, is float64) bool {
	const amount, muchLess, long = "verified_bytes", 4, time.Second
	key := figure{target: target}
	slow, fast := figures(p.before, amount, p.nameAfter)[key], figures(p.after, amount, sameName)[key]
	if is < was {
		slow, fast = fast, slow
	}
	slowIsLong, fastIsLong := units.Seconds(slow/min(was, is)) >= long, units.Seconds(fast/max(was, is)) >= long
	switch {
	case slowIsLong && fastIsLong:
		return true
	case slowIsLong || slow*muchLess >= fast:
		return max(was/is, is/was) >= rateChanged
	}
	p.notes = append(p.notes, fmt.Sprintf("The read speeds of %s were not compared: one run read %s, and the other %s",
		target, units.About(int64(slow)), units.About(int64(fast))))
	return false
}

// figure tells one value of a measurement from its others.
type figure struct{ target, labels string }

func compareFigures(a, b figure) int {
	return slices.Compare([]string{a.target, a.labels}, []string{b.target, b.labels})
}

// figures returns a measurement's values, under the names that rename gives their mounts.
func figures(r *diagnosis.Report, measurement string, rename func(string) string) map[figure]float64 {
	values := map[figure]float64{}
	for _, m := range r.Measurements {
		if m.Name != measurement || m.Value <= 0 {
			continue
		}
		labels := maps.Clone(m.Labels)
		delete(labels, "peer")
		key := figure{target: rename(m.Target)}
		if len(labels) > 0 {
			key.labels = fmt.Sprint(labels)
		}
		values[key] = m.Value
	}
	return values
}
