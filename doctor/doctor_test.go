package doctor

import (
	"net/netip"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestEachCheckNamesItsCondition(t *testing.T) {
	for i, c := range Checks() {
		if c.For == nil || c.Run == nil {
			t.Errorf("check %d is incomplete: %+v", i, c)
		}
	}
}

func TestAnUntestedTargetIsNotOK(t *testing.T) {
	active := []facts.Device{{Name: "rxe0", Driver: "rxe", Ports: []facts.Port{{Number: 1, State: facts.PortActive}}}}
	for run, want := range map[*facts.Run]diagnosis.Status{
		{}:                                 diagnosis.StatusUnknown,
		{Passive: true}:                    diagnosis.StatusOK,
		{Passive: true, Interrupted: true}: diagnosis.StatusUnknown,
	} {
		host := &facts.Host{Run: run, Devices: active, Targets: []facts.Target{{Name: "nas:/export", Server: "nas"}}}
		if got := Judge(host).Verdict; got.Status != want {
			t.Errorf("%+v: got %+v, want %s", *run, got, want)
		}
	}
}

func TestOneUnfinishedMountAmongSeveralIsNotOK(t *testing.T) {
	mount := func(name string, v facts.Verification) facts.Target {
		answered := []facts.Attempt{{}}
		return facts.Target{
			Name: name, Server: "nas", Address: netip.MustParseAddr("192.0.2.1"),
			Probe: &facts.Probe{Finished: true, Connects: answered, Nulls: answered}, Verification: &v,
		}
	}
	passed := facts.Verification{Finished: true, BytesRead: 1}
	for name, c := range map[string]struct {
		second facts.Verification
		want   diagnosis.Status
	}{
		"passed":  {passed, diagnosis.StatusOK},
		"overdue": {facts.Verification{Finished: true, Overdue: &facts.Operation{Call: facts.CallRead}}, diagnosis.StatusUnknown},
		"killed":  {facts.Verification{BytesRead: 1}, diagnosis.StatusUnknown},
	} {
		host := &facts.Host{Run: &facts.Run{}, Targets: []facts.Target{mount("/a", passed), mount("/b", c.second)}}
		if got := Judge(host).Verdict; got.Status != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
