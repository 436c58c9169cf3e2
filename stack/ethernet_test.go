package stack_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

func TestCRCErrorsOfTheInterfaceCountAsDamage(t *testing.T) {
	t.Parallel()
	root := fixture.Broadcom().Write(t)
	iface := observeTree(t, root).Port("bnxt_re0", 1).Interface
	statistics := filepath.Join(root, "sys/class/net", iface, "statistics")
	must(t, os.MkdirAll(statistics, 0o755))
	must(t, os.WriteFile(filepath.Join(statistics, "rx_crc_errors"), []byte("52000\n"), 0o644))
	damage := counters.Of(observeTree(t, root).Port("bnxt_re0", 1).Counters, counters.Damage)
	if counters.Sum(damage) != 52000 {
		t.Errorf("got %v", damage)
	}
}
