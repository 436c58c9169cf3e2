package doctor

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestRegistry(t *testing.T) {
	if err := diagnosis.Validate(Checks()); err != nil {
		t.Error(err)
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
