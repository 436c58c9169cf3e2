package load

import (
	"path"
	"strconv"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// Tuning reads the settings that bound the speed of a host's mounts, live or in a copy.
func Tuning(root string, host *facts.Host) facts.Tuning {
	var tuning facts.Tuning
	if len(host.Mounts) == 0 {
		return tuning
	}
	tree := hosttree.Open(root)
	tuning.ReadAhead = map[string]int{}
	for _, m := range host.Mounts {
		kib, err := strconv.Atoi(tree.Value(path.Join("/sys/class/bdi", m.DeviceNumber, "read_ahead_kb")))
		if err == nil {
			tuning.ReadAhead[m.DeviceNumber] = kib << 10
		}
	}
	tuning.RDMASlots, _ = strconv.Atoi(tree.Value("/proc/sys/sunrpc/rdma_slot_table_entries"))
	for _, device := range host.Devices {
		// A lazy IOMMU is "DMA-FQ", and one that passes through is "identity".
		kind := path.Join("/sys/bus/pci/devices", device.PCIAddress, "iommu_group/type")
		if device.PCIAddress != "" && tree.Value(kind) == "DMA" {
			tuning.StrictIOMMU = append(tuning.StrictIOMMU, device.Name)
		}
	}
	return tuning
}
