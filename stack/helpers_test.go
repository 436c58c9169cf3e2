package stack_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/observe"
)

func TestMain(m *testing.M) {
	worker.Main()
	os.Exit(m.Run())
}

// scenario is a fixture host, a change to it, and what diagnose must make of that.
type scenario struct {
	name   string
	host   func() *fixture.Host
	change func(h *fixture.Host)
	// meanwhile changes the host between two readings of its counters.
	meanwhile func(h *fixture.Host)
	// live adds the facts that only a running kernel tells.
	live func(h *facts.Host)

	// verdict is "STATUS CODE", and empty for ok. notes are the codes of all findings of severity info.
	verdict, notes string
	// says is a pattern for the title and fix of the first finding that is not about a spare port.
	says string
}

func run(t *testing.T, scenarios []scenario) {
	t.Parallel()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.check(t, doctor.Judge(s.observe(t)))
		})
	}
}

func (s scenario) observe(t *testing.T) *facts.Host {
	h := s.host()
	if s.change != nil {
		s.change(h)
	}
	root := h.Write(t)
	host := observeTree(t, root)
	// The first reading is made anew, with the drivers' answers, which a tree does not hold.
	for _, port := range topology.Ports(host) {
		port.Counters, port.Links = nil, nil
	}
	observe.CountersFrom(t.Context(), root, host, fixture.Driver{Host: h})
	if s.meanwhile != nil {
		s.meanwhile(h)
		h.WriteTo(t, root)
		observe.CountersFrom(t.Context(), root, host, fixture.Driver{Host: h})
	}
	if s.live != nil {
		s.live(host)
	}
	return host
}

func observeTree(tb testing.TB, root string) *facts.Host {
	tb.Helper()
	host, err := live.Observe(tb.Context(), live.Options{Root: root})
	if err != nil {
		tb.Fatal(err)
	}
	return host
}

func (s scenario) check(t *testing.T, report *diagnosis.Report) {
	t.Helper()
	var notes, rivals []string
	advice := ""
	for i, f := range report.Findings {
		switch {
		case f.Code == "port.spare-down":
			continue
		case f.Severity == diagnosis.Info:
			notes = append(notes, f.Code)
		case i > 0 && f.CausedBy == "" && f.Code != report.Findings[0].Code:
			rivals = append(rivals, f.Code)
		}
		if advice == "" {
			advice = f.Title + "\n" + strings.Join(f.Fix, "\n")
		}
	}
	slices.Sort(notes)
	verdict := strings.TrimSuffix(fmt.Sprint(report.Verdict.Status, " ", report.Verdict.Code), "ok ")
	switch {
	case verdict != s.verdict:
		t.Errorf("the verdict is %q, want %q", verdict, s.verdict)
	case rivals != nil:
		t.Errorf("one fault has further root causes: %v", rivals)
	case strings.Join(slices.Compact(notes), " ") != s.notes:
		t.Errorf("the notes are %v, want [%s]", notes, s.notes)
	case !regexp.MustCompile("(?s)" + s.says).MatchString(advice):
		t.Errorf("nothing like %q in\n%s", s.says, advice)
	}
	if t.Failed() || testing.Verbose() {
		for _, f := range report.Findings {
			t.Logf("%s %s (caused by %q): %s\n\t%s", f.Severity, f.Code, f.CausedBy, f.Title, strings.Join(f.Fix, "\n\t"))
		}
	}
}

// server is the same host as an NFS server, where every port is judged and not one path.
func server(client func() *fixture.Host) func() *fixture.Host {
	return func() *fixture.Host { return client().AsServer() }
}

// unmounted is the same host with neither a mount nor nfsd.
func unmounted(client func() *fixture.Host) func() *fixture.Host {
	return func() *fixture.Host {
		h := client()
		h.Mounts = nil
		return h
	}
}
