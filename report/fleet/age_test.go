package fleet

import (
	"slices"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

func TestAnOldReportIsNeverOK(t *testing.T) {
	const day = 24 * time.Hour
	now := time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
	aged := func(age time.Duration) change { return func(r *diagnosis.Report) { r.Time = now.Add(-age) } }
	fresh, down := hosts("fresh", aged(time.Minute)), fault("port.down", diagnosis.Client)
	for name, c := range map[string]struct {
		members []Member
		want    string
	}{
		"alone":              {hosts("n1", aged(120*day)), "1 host: 1 that could not tell"},
		"most of them":       {slices.Concat(fresh, hosts("n[1-3]", aged(3*day))), "4 hosts: 3 that could not tell, 1 ok"},
		"a warning":          {slices.Concat(fresh, hosts("n1", warning, aged(2*day))), "2 hosts: 1 that could not tell, 1 ok"},
		"a fault stays":      {hosts("n1", down, aged(120*day)), "1 host: 1 with a fault"},
		"all from last week": {hosts("n[1-3]", aged(5*day)), "3 hosts: 3 ok"},
		"a clock ahead":      {slices.Concat(fresh, hosts("n1", aged(-400*day))), "2 hosts: 2 ok"},
	} {
		if got := Compare(Roll{Members: c.members, Now: now}).Verdict.Summary; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
