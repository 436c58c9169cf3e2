package live

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestMain(m *testing.M) {
	worker.Main()
	os.Exit(m.Run())
}

func TestBudgetEndsBeforeTheTimeout(t *testing.T) {
	start := time.Now()
	for _, timeout := range []time.Duration{LeastTimeout, 10 * time.Second, 30 * time.Second, time.Hour} {
		b := newBudget(start, timeout)
		lastTestGone := b.testsEnd.Add(b.grace + worker.ReapTime)
		lastLookGone := b.lookEnd.Add(b.briefGrace + worker.ReapTime)
		if b.testsEnd.Sub(start) < timeout/3 || !lastTestGone.Before(b.lookEnd) || !lastLookGone.Before(start.Add(timeout)) {
			t.Errorf("%s: tests end at %s, the second look at %s", timeout, b.testsEnd.Sub(start), b.lookEnd.Sub(start))
		}
	}
}

func TestSplitRemote(t *testing.T) {
	for target, want := range map[string][2]string{
		"nas:/export": {"nas", "/export"}, "[2001:db8::1]:/a:b": {"2001:db8::1", "/a:b"}, "2001:db8::1:/x": {"2001:db8::1", "/x"},
		"/mnt/a:/b": {}, "./nas:/export": {}, "backup:old": {}, "": {},
	} {
		server, export, isRemote := splitRemote(target)
		if isRemote != (want[0] != "") || isRemote && [2]string{server, export} != want {
			t.Errorf("%q: got %q, %q, %v", target, server, export, isRemote)
		}
	}
}

func TestTheTimeoutCountsFromTheStart(t *testing.T) {
	_, err := Observe(t.Context(), Options{Root: t.TempDir(), Timeout: time.Minute, Started: time.Now().Add(-time.Minute)})
	if err == nil || !strings.Contains(err.Error(), "raise --timeout") {
		t.Errorf("got %v", err)
	}
}

func TestOneExportsDenialIsNotAnothers(t *testing.T) {
	denied := &facts.ExportAccess{Failure: &facts.CallFailure{NFSStatus: 13}}
	probed := &facts.Target{Export: "/a", Probe: &facts.Probe{Finished: true, ExportOverTCP: denied}}
	if other := probeToShare(probed, &facts.Target{Export: "/b"}); other.ExportOverTCP != nil || !other.Finished {
		t.Errorf("another export got %+v", other)
	}
	if same := probeToShare(probed, &facts.Target{Export: "/a"}); same.ExportOverTCP != denied {
		t.Errorf("the same export got %+v", same)
	}
}

func TestMountsCrossTheWire(t *testing.T) {
	host := &facts.Host{Mounts: []facts.Mount{{MountPoint: "/a"}, {MountPoint: "/b"}}}
	host.Targets = []facts.Target{{Mount: &host.Mounts[1]}, {}, {Mount: &facts.Mount{MountPoint: "/gone"}}}
	var got wireHost
	if sent, err := json.Marshal(wireHost{host}); err != nil || json.Unmarshal(sent, &got) != nil {
		t.Fatal("the host does not travel")
	}
	if got.Targets[0].Mount != &got.Mounts[1] || got.Targets[1].Mount != nil || got.Targets[2].Mount.MountPoint != "/gone" {
		t.Errorf("got %+v", got.Targets)
	}
}

func TestLoopbackKeepsToThePortInUse(t *testing.T) {
	active := []facts.Port{{Number: 1, State: facts.PortActive}}
	for want, targets := range map[string][]facts.Target{
		"mlx5_0": nil,
		"mlx5_1": {{Path: &facts.Path{Device: "mlx5_1", Port: 1}}},
		"":       {{Path: &facts.Path{}}},
	} {
		host := &facts.Host{Devices: []facts.Device{{Name: "mlx5_0", Ports: active}, {Name: "mlx5_1", Ports: active}}, Targets: targets}
		if got, possible := loopbackPort(host); got.Port.Device != want || possible != (want != "") {
			t.Errorf("got %+v, %v, want %q", got, possible, want)
		}
	}
}
