package counters

import (
	"maps"
	"os"
	"testing"
	"testing/fstest"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestReadKeepsWhatItCan(t *testing.T) {
	const port = "sys/class/infiniband/mlx5_0/ports/1/"
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		port + "counters/symbol_error":       {Data: []byte("3\n")},
		port + "counters/port_xmit_wait":     {Data: []byte("N/A (no PMA)\n")},
		port + "hw_counters/lifespan":        {Data: []byte("10\n")},
		port + "hw_counters/out_of_sequence": {Data: []byte("51\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	got := Read(root, "mlx5_0", 1)
	if !maps.Equal(got, facts.Counters{"symbol_error": 3, "out_of_sequence": 51}) {
		t.Errorf("got %v", got)
	}
	if loss := DescribeChanges(Of(got, Loss)); loss != "out_of_sequence +51" {
		t.Errorf("loss: %s", loss)
	}
	if absent := Read(root, "siw0", 1); absent != nil {
		t.Errorf("a port without counters gave %v", absent)
	}
}

func TestSaturated(t *testing.T) {
	if !Saturated("link_downed", 255) || Saturated("symbol_error", 255) || Saturated("out_of_sequence", 65535) {
		t.Error("only a narrow counter at its own maximum is saturated")
	}
}
