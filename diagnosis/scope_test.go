package diagnosis

import (
	"slices"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func on(host *facts.Host, c *Condition, s Sighting) Check {
	return Check{For: c, PerHost: true, Run: func(p *Pass) {
		if p.Host == host {
			p.Report(s)
		}
	}}
}

func TestWhoseFaultExplainsWhose(t *testing.T) {
	one, two := &facts.Host{Name: "one", Role: facts.RoleClient}, &facts.Host{Name: "two", Role: facts.RoleClient}
	nas := &facts.Host{Name: "nas", Role: facts.RoleServer}
	seen := Sighting{}
	for want, checks := range map[string][]Check{
		"fault port.down nfs.hangs":                            {on(one, linkDown, seen), on(two, hangs, seen)},
		"fault port.down nfs.hangs<port.down":                  {on(nas, linkDown, seen), on(two, hangs, seen)},
		"fault adapter.firmware rpc.listener":                  {on(one, firmware, seen), on(one, listener, seen)},
		"fault adapter.firmware rpc.listener<adapter.firmware": {on(nas, firmware, seen), on(one, listener, seen)},
	} {
		if got := outline(Judge(checks, one, two, nas)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOneFaultSeenThreeWaysIsOneFinding(t *testing.T) {
	client, nas := &facts.Host{Name: "one", Role: facts.RoleClient}, &facts.Host{Name: "nas", Role: facts.RoleServer}
	seenBy := func(way string) Sighting {
		return Sighting{Title: way, Evidence: []facts.Source{{Name: way, Text: "refused"}}}
	}
	r := Judge([]Check{
		on(client, listener, seenBy("probe")), on(client, listener, seenBy("trace")), on(nas, listener, seenBy("portlist")),
	}, client, nas)
	if len(r.Findings) != 1 {
		t.Fatalf("got %s", outline(r))
	}
	if f := r.Findings[0]; f.Host != "nas" || len(f.Evidence) != 3 || !slices.Equal(f.AlsoSeenOn, []string{"one"}) {
		t.Errorf("got %+v", f)
	}
}

func TestTwoDevicesAreTwoFaults(t *testing.T) {
	of := func(device string) Check {
		return reporting(linkDown, Sighting{Title: device, Names: Names{"device": device}})
	}
	if got := outline(Judge([]Check{of("mlx5_0"), of("mlx5_1")}, &facts.Host{})); got != "fault port.down port.down" {
		t.Errorf("got %q", got)
	}
}

func TestAPassingTestOutranksWhatItRulesOut(t *testing.T) {
	connected := &facts.Host{Targets: []facts.Target{{Name: "/a", Probe: &facts.Probe{Nulls: []facts.Attempt{{}}}}}}
	for _, c := range []struct {
		weight Weight
		want   Status
	}{
		{Weight{}, StatusFault},
		{Weight{RuledOutBy: Reading}, StatusFault},
		{Weight{RuledOutBy: Connecting}, StatusOK},
		{Weight{RuledOutBy: Connecting, Lingers: true}, StatusWarning},
	} {
		check := reporting(linkDown, Sighting{})
		check.Weight = c.weight
		if got := Judge([]Check{check}, connected).Verdict.Status; got != c.want {
			t.Errorf("%+v: got %s, want %s", c.weight, got, c.want)
		}
	}
}
