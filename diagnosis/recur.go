package diagnosis

import (
	"fmt"
	"slices"
	"time"
)

const day = 24 * time.Hour

// recurrences says of each root that came more than once how it recurs. It expects the earliest first.
func recurrences(roots []*Finding) map[*Finding]string {
	series := map[[3]string][]*Finding{}
	for _, f := range roots {
		key := [3]string{f.Code, f.Host, f.device}
		if f.Symptom && f.server != "" {
			key = [3]string{f.Code, "", f.server}
		}
		earlier := series[key]
		if len(earlier) == 0 || earlier[len(earlier)-1].cameBefore(f) {
			series[key] = append(earlier, f)
		}
	}
	words := map[*Finding]string{}
	for _, times := range series {
		if len(times) < 2 {
			continue
		}
		pattern := describeSeries(times)
		for _, f := range times {
			words[f] = pattern
		}
	}
	return words
}

func describeSeries(times []*Finding) string {
	if comesAtEveryBoot(times) {
		return "at every boot"
	}
	if pattern := timeOfDay(times); pattern != "" {
		return pattern
	}
	return fmt.Sprintf("%d times since %s", len(times), times[0].span.start)
}

func comesAtEveryBoot(times []*Finding) bool {
	const soon = 10 * time.Minute
	for i, f := range times {
		seconds, known := f.host.Log.SinceBoot(f.First)
		if !known || seconds > soon.Seconds() || f.First.Boot != i+1-len(times) {
			return false
		}
	}
	return true
}

// timeOfDay words a series that mostly begins at one time of the day, as a scheduled job makes it.
func timeOfDay(times []*Finding) string {
	const near, enough = 20 * time.Minute, 3
	var best []time.Duration
	var at time.Time
	// The last few are tried, so that one stray incident does not hide the pattern.
	for _, reference := range times[max(len(times)-enough, 0):] {
		var days []time.Duration
		for _, f := range times {
			apart, _ := f.span.start.Sub(reference.span.start)
			if !f.span.start.Wall.IsZero() && (apart-apart.Round(day)).Abs() <= near {
				days = append(days, apart.Round(day))
			}
		}
		days = slices.Compact(days)
		if len(days) >= len(best) {
			best, at = days, reference.span.start.Wall
		}
	}
	if len(best) < enough || 2*len(best) <= len(times) || at.IsZero() {
		return ""
	}
	clock, period := at.Round(5*time.Minute).Format("15:04"), "day"
	if at.Hour() < 6 || at.Hour() >= 22 {
		period = "night"
	}
	isOffWeek := func(d time.Duration) bool { return d%(7*day) != 0 }
	switch whole, steps := best[len(best)-1]-best[0], time.Duration(len(best)-1); {
	case whole == steps*day:
		return fmt.Sprintf("every %s near %s", period, clock)
	case whole == steps*7*day && !slices.ContainsFunc(best, isOffWeek):
		return "every week near " + clock
	}
	return fmt.Sprintf("on %d %ss, each near %s", len(best), period, clock)
}
