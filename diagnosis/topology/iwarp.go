package topology

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// IsIWARP reports whether the RDMA device of that name speaks iWARP. Text may show no more than its name.
func IsIWARP(host *facts.Host, name string) bool {
	if device := host.Device(name); device != nil && device.IWARP {
		return true
	}
	return strings.HasPrefix(name, "siw") || strings.HasPrefix(name, "iwp") || strings.HasPrefix(name, "cxgb")
}

// IsSoftIWARP reports whether the device is Soft-iWARP or, if none is named, whether all of the host's are.
func IsSoftIWARP(host *facts.Host, name string) bool {
	isSoft := func(d facts.Device) bool { return d.Driver == drivers.SoftIWARP || strings.HasPrefix(d.Name, "siw") }
	if name == "" {
		return len(host.Devices) > 0 && !slices.ContainsFunc(host.Devices, func(d facts.Device) bool {
			return !isSoft(d)
		})
	}
	if device := host.Device(name); device != nil {
		return isSoft(*device)
	}
	return isSoft(facts.Device{Name: name})
}
