package load

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestTuning(t *testing.T) {
	root := writeTree(t, map[string]string{
		"sys/class/bdi/0:53/read_ahead_kb":                  "0\n",
		"sys/class/bdi/0:54/read_ahead_kb":                  "15360\n",
		"proc/sys/sunrpc/rdma_slot_table_entries":           "128\n",
		"sys/bus/pci/devices/0000:3b:00.0/iommu_group/type": "DMA\n",
		"sys/bus/pci/devices/0000:5e:00.0/iommu_group/type": "DMA-FQ\n",
	})
	host := &facts.Host{
		Mounts:  []facts.Mount{{DeviceNumber: "0:53"}, {DeviceNumber: "0:54"}, {DeviceNumber: "0:55"}},
		Devices: []facts.Device{{Name: "mlx5_0", PCIAddress: "0000:3b:00.0"}, {Name: "mlx5_1", PCIAddress: "0000:5e:00.0"}},
	}
	want := facts.Tuning{ReadAhead: map[string]int{"0:53": 0, "0:54": 15 << 20}, RDMASlots: 128, StrictIOMMU: []string{"mlx5_0"}}
	if diff := cmp.Diff(want, Tuning(root, host)); diff != "" {
		t.Error(diff)
	}
}

func TestTheBusiestExportsComeFirst(t *testing.T) {
	stats := func(home, scratch string) []facts.ExportLoad {
		return exportBytes(hosttree.Open(writeTree(t, map[string]string{
			"proc/fs/nfsd/export_stats": "# Version 1.1\n# Path Client Start-time\n#\tStats\n" +
				"/home\t*\t17\n\tfh_stale: 9\n\tio_read: " + home + "\n\tio_write: 5\n\n" +
				"/idle\t*\t17\n\tfh_stale: 0\n\tio_read: 70\n\tio_write: 0\n\n" +
				"/my\\040scratch\t192.0.2.0/24\t17\n\tfh_stale: 0\n\tio_read: 0\n\tio_write: " + scratch + "\n\n",
		})))
	}
	want := []facts.ExportLoad{{Path: "/my scratch", Clients: "192.0.2.0/24", Bytes: 900}, {Path: "/home", Clients: "*", Bytes: 20}}
	if diff := cmp.Diff(want, exportChanges(stats("10", "100"), stats("30", "1000"))); diff != "" {
		t.Error(diff)
	}
}
