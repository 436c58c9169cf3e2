package stack_test

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/fixture"
)

func TestHealthyHosts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		host          func() *fixture.Host
		path, adapter string
	}{
		"mlx5 InfiniBand": {fixture.InfiniBand, "ib0, mlx5_0 port 1 (InfiniBand)", "mlx5_0, MT4123, firmware 20.39.1002"},
		"mlx5 RoCE": {
			fixture.BondedRoCE, "bond0.100, bond0, ens1f0, mlx5_bond_0 port 1 (RoCE v2, MTU 4096)", "mlx5_bond_0, MT4125, firmware 22.39.1002",
		},
		"mlx4":    {fixture.TwoAdapters, "bond0, ib0, mlx4_0 port 1 (InfiniBand)", "mlx4_0, MT4099, firmware 2.42.5000"},
		"bnxt_re": {fixture.Broadcom, "ens2f0, bnxt_re0 port 1 (RoCE v2, MTU 4096)", "bnxt_re0, Broadcom NetXtreme"},
		"irdma":   {fixture.Intel, "ens3f0, rocep23s0f0 port 1 (RoCE v2, MTU 4096)", "rocep23s0f0, Intel Ethernet, firmware 1.72"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := doctor.Judge(observe(t, c.host().Write(t)))
			scenario{}.check(t, report)
			if got, want := strings.Join(report.Targets[0].Path, ", "), c.path+", 192.0.2.1:20049"; got != want {
				t.Errorf("the path is %s, want %s", got, want)
			}
			if got := report.Layers[0].Summary; !strings.HasPrefix(got, c.adapter) {
				t.Errorf("the adapter is %q, want %q", got, c.adapter)
			}
			for _, l := range report.Layers[:5] {
				if (l.Status == diagnosis.StatusOK) == (l.Layer == diagnosis.Verbs) { // a copy cannot show a process's access
					t.Errorf("%s is %s", l.Layer, l.Status)
				}
			}
			scenario{}.check(t, doctor.Judge(observe(t, server(c.host)().Write(t))))
			scenario{}.check(t, doctor.Judge(observe(t, unmounted(c.host)().Write(t))))
		})
	}
}

// BenchmarkPassive is diagnose --passive from the worker's start to the verdict.
func BenchmarkPassive(b *testing.B) {
	root := fixture.Large(16, 500).Write(b)
	for b.Loop() {
		if report := doctor.Judge(observe(b, root)); len(report.Targets) != 500 || report.Verdict.Status != diagnosis.StatusOK {
			b.Fatalf("%d targets: %+v", len(report.Targets), report.Verdict)
		}
	}
}
