package userfile

import (
	"net/netip"
	"os"
	"path/filepath"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestMain(m *testing.M) {
	worker.Main()
	os.Exit(m.Run())
}

func TestSaveKeepsOffAMountThatFailed(t *testing.T) {
	server, other := netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.9")
	answered, lost := []facts.Attempt{{}}, []facts.Attempt{{Failure: &facts.CallFailure{TimedOut: true}}}
	for name, c := range map[string]struct {
		target   facts.Target
		diverted bool
	}{
		"not tested":          {facts.Target{Address: server}, false},
		"sound":               {facts.Target{Address: server, Probe: &facts.Probe{Connects: answered, Nulls: answered}}, false},
		"another server dead": {facts.Target{Address: other, Probe: &facts.Probe{Connects: lost}}, false},
		"dead":                {facts.Target{Address: server, Probe: &facts.Probe{Connects: lost}}, true},
		"large calls lost":    {facts.Target{Address: server, Probe: &facts.Probe{Connects: answered, Nulls: answered, ToServer: facts.Climb{Lost: 2048}}}, true},
		"a read hung":         {facts.Target{Address: server, Verification: &facts.Verification{Hang: &facts.Hang{}}}, true},
	} {
		t.Run(name, func(t *testing.T) {
			path, spare := filepath.Join(t.TempDir(), "b.tar.gz"), t.TempDir()
			t.Setenv("TMPDIR", spare)
			d := Destination{Name: path, Path: path, Mount: &facts.Mount{Address: server, Protocol: "rdma"}}
			saved, err := d.Save(t.Context(), []byte("archive"), []*facts.Host{{Targets: []facts.Target{c.target}}})
			if content, _ := os.ReadFile(saved.Name); err != nil || string(content) != "archive" {
				t.Fatalf("got %+v, %v", saved, err)
			}
			_, missing := os.Stat(path)
			if (saved.Diverted != nil) != c.diverted || (missing != nil) != c.diverted || (filepath.Dir(saved.Name) == spare) != c.diverted {
				t.Errorf("got %+v", saved)
			}
		})
	}
}
