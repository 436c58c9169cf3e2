package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// members returns a root, its consequences, and the views of each.
func (f *Finding) members() []*Finding {
	all := append([]*Finding{f}, f.consequences...)
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].views...)
	}
	return all
}

// span is the time of a root and all that it explains.
type span struct {
	start, end facts.Moment
	over, hurt bool
}

func spanOf(root *Finding) *span {
	s := &span{start: root.First, end: root.Last}
	ended, open := false, false
	for _, f := range root.members() {
		if f.Severity == Info && f != root {
			continue
		}
		s.hurt = s.hurt || f.hurts && f.Severity != Info
		early, _ := between(root, s.start, f, f.First)
		if early < 0 || s.start.IsZero() && !f.First.Wall.IsZero() {
			s.start = f.First
		}
		late, _ := between(root, s.end, f, f.until())
		if late > 0 || s.end.IsZero() && !f.until().Wall.IsZero() {
			s.end = f.until()
		}
		ended = ended || f.ending != nil
		open = open || f.ending == nil && (f.lasts || f.First.IsZero())
	}
	s.over = ended && !open
	return s
}

// joinClients makes one root of a symptom that several clients of one server had at one time.
func joinClients(roots []*Finding) []*Finding {
	const together = 10 * time.Minute
	slices.SortStableFunc(roots, func(a, b *Finding) int { return compareMoments(a.First, b.First) })
	leads := map[[2]string]*Finding{}
	roots = slices.DeleteFunc(roots, func(f *Finding) bool {
		if !f.Symptom || f.Severity == Info || f.role != facts.RoleClient || f.First.Wall.IsZero() {
			return false
		}
		key := [2]string{f.Code, f.server}
		if lead := leads[key]; lead != nil && lead.Host != f.Host && lead.past == f.past {
			after, _ := f.First.Sub(lead.First)
			if after <= together {
				lead.absorb(f)
				lead.consequences = append(lead.consequences, f.consequences...)
				return true
			}
		}
		leads[key] = f
		return false
	})

	const many = 3
	widespread := false
	for _, f := range roots {
		if f.Symptom && f.role == facts.RoleClient && len(f.AlsoSeenOn) > 0 {
			clients := len(f.AlsoSeenOn) + 1
			f.Title = fmt.Sprintf("%s, on %d clients at once", f.Title, clients)
			f.Explanation = "Clients that fail together point at what they share: the server, or the fabric on the " +
				"way to it. " + f.Explanation
			widespread = widespread || clients >= many
			f.shared = clients >= many
		}
	}
	for _, f := range roots {
		f.ofOneClient = widespread && f.role == facts.RoleClient && !f.shared
	}
	return roots
}

// markPast marks the roots that were over, or quiet, before the latest incident that hurt began.
func markPast(roots []*Finding) {
	var onCalendar *Finding
	onHost := map[*facts.Host]*Finding{}
	isLater := func(f, than *Finding) bool { return than == nil || compareMoments(f.span.start, than.span.start) > 0 }
	for _, f := range roots {
		if !f.span.hurt || f.past || f.span.start.IsZero() {
			continue
		}
		if !f.span.start.Wall.IsZero() && isLater(f, onCalendar) {
			onCalendar = f
		}
		if isLater(f, onHost[f.host]) {
			onHost[f.host] = f
		}
	}
	for _, f := range roots {
		// A live run weighs its log by the age of each line.
		if f.host.Run == nil || f.Suspicion {
			f.past = f.past || f.cameBefore(onCalendar) || f.cameBefore(onHost[f.host])
		}
	}
}

// cameBefore reports whether this root's incident is another than the later one's.
func (f *Finding) cameBefore(later *Finding) bool {
	if later == nil || later == f {
		return false
	}
	if f.host == later.host && f.Last.Boot < later.Last.Boot {
		return true
	}
	after, _ := between(f, f.span.end, later, later.span.start)
	return after > QuietSpell || f.span.over && after > CallTimeout
}

// latestOfEach leaves out the earlier times of a fault that came again. The incidents still list them.
func latestOfEach(roots []*Finding) []*Finding {
	type fault struct{ host, code, device, server, targets, note string }
	faultOf := func(f *Finding) fault {
		key := fault{f.Host, f.Code, f.device, f.server, strings.Join(f.Targets, "\n"), ""}
		if f.Severity == Info {
			key.note = f.Title
		}
		return key
	}
	latest := map[fault]*Finding{}
	for _, f := range roots {
		key := faultOf(f)
		if latest[key] == nil || compareMoments(f.span.start, latest[key].span.start) > 0 {
			latest[key] = f
		}
	}
	return slices.DeleteFunc(slices.Clone(roots), func(f *Finding) bool {
		last := latest[faultOf(f)]
		isRepeated := f.cameBefore(last) || f.past && f.host != last.host
		return isRepeated && (f.past || cmp.Compare(last.Severity.weight(), f.Severity.weight()) >= 0)
	})
}
