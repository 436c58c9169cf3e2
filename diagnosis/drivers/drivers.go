// Package drivers knows the families of RDMA adapters: their modules, PCI identifiers and names.
package drivers

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Family is the adapters that one RDMA driver serves.
type Family struct {
	// Module registers the RDMA device, on top of one of the PCI drivers in Base.
	Module string
	Base   []string
	// Prefix starts the kernel's name for the device, before udev renames it.
	Prefix string
	Label  string
	// Software devices run on any Ethernet interface, and their rate means nothing.
	Software bool
	// NoKernelVerbs marks devices that no kernel protocol, NFS included, can use.
	NoKernelVerbs bool
	// Ethernet marks adapters that are mostly bought, or come on the board, for plain Ethernet.
	Ethernet bool

	// vendor and devices pick out the PCI functions that can do RDMA. No devices means all of them.
	vendor  int
	devices []int
}

var families = []Family{
	{Module: "mlx5_ib", Base: []string{"mlx5_core"}, Prefix: "mlx5_", Label: "Mellanox ConnectX", vendor: mellanox},
	{Module: "mlx4_ib", Base: []string{"mlx4_core"}, Prefix: "mlx4_", Label: "Mellanox ConnectX"},
	{Module: "ib_mthca", Base: []string{"ib_mthca"}, Prefix: "mthca", Label: "Mellanox InfiniHost"},
	{
		Module: "bnxt_re", Base: []string{"bnxt_en"}, Prefix: "bnxt_re", Label: "Broadcom NetXtreme", Ethernet: true,
		vendor: 0x14e4,
		devices: []int{
			0x1614, 0x16d6, 0x16d7, 0x16d8, 0x16d9, 0x16e2, 0x16e3,
			0x1750, 0x1751, 0x1752, 0x1760, 0x1761, 0x1762, 0x1763,
		},
	},
	{
		Module: "irdma", Base: []string{"ice", "i40e"}, Prefix: "irdma", Label: "Intel Ethernet", Ethernet: true,
		vendor: 0x8086,
		devices: []int{
			0x1591, 0x1592, 0x1593, 0x1599, 0x159a, 0x159b, 0x37ce, 0x37cf, 0x37d0, 0x37d1, 0x37d2, 0x37d3,
		},
	},
	{Module: "hfi1", Base: []string{"hfi1"}, Prefix: "hfi1_", Label: "Omni-Path"},
	{Module: "ib_qib", Base: []string{"ib_qib"}, Prefix: "qib", Label: "TrueScale"},
	{Module: "iw_cxgb4", Base: []string{"cxgb4"}, Prefix: "cxgb4_", Label: "Chelsio"},
	{Module: "qedr", Base: []string{"qede"}, Prefix: "qedr", Label: "FastLinQ"},
	{Module: "ocrdma", Base: []string{"be2net"}, Prefix: "ocrdma", Label: "Emulex OneConnect"},
	{Module: "efa", Base: []string{"efa"}, Prefix: "efa_", Label: "Elastic Fabric Adapter", NoKernelVerbs: true},
	{Module: "usnic_verbs", Base: []string{"enic"}, Prefix: "usnic_", Label: "Cisco usNIC", NoKernelVerbs: true},
	{Module: SoftRoCE, Prefix: "rxe", Label: "Soft-RoCE", Software: true},
	{Module: SoftIWARP, Prefix: "siw", Label: "Soft-iWARP", Software: true},
}

const mellanox = 0x15b3

// The modules that some checks single out.
const (
	SoftRoCE  = "rdma_rxe"
	SoftIWARP = "siw"
)

// Modules returns the name of every RDMA driver and PCI driver.
func Modules() []string {
	var names []string
	for _, f := range families {
		names = append(append(names, f.Module), f.Base...)
	}
	return names
}

// OfDriver returns the family of an RDMA or PCI driver, or the zero Family.
func OfDriver(driver string) Family {
	return find(func(f *Family) bool { return f.Module == driver || slices.Contains(f.Base, driver) })
}

// OfDevice goes by the device's driver or, where text did not show that, by its name.
func OfDevice(d *facts.Device) Family {
	if d.Driver != "" {
		return OfDriver(d.Driver)
	}
	return find(func(f *Family) bool { return strings.HasPrefix(d.Name, f.Prefix) })
}

// OfPCI returns the family of a PCI function that is known to be capable of RDMA, or the zero Family.
// The generations of Mellanox adapters are told apart only by the driver that binds.
func OfPCI(vendor, device int) Family {
	return find(func(f *Family) bool {
		return f.vendor != 0 && f.vendor == vendor && (f.devices == nil || slices.Contains(f.devices, device))
	})
}

// OfName returns the family of a driver, an RDMA device or a network driver such as mlx4_en, by its name alone.
func OfName(name string) Family {
	return find(func(f *Family) bool {
		return f.Module == name || slices.Contains(f.Base, name) || strings.HasPrefix(name, f.Prefix)
	})
}

// IsVirtualFunction knows ConnectX's by their identifiers. In a guest nothing else shows what they are.
func IsVirtualFunction(vendor, device int) bool {
	virtual := []int{0x1002, 0x1004, 0x1012, 0x1014, 0x1016, 0x1018, 0x101a, 0x101c, 0x101e, 0xa2d3}
	return vendor == mellanox && slices.Contains(virtual, device)
}

// IsVirtualModel is IsVirtualFunction for a model such as MT4124, which holds the identifier in decimal.
func IsVirtualModel(model string) bool {
	device, err := strconv.Atoi(strings.TrimPrefix(model, "MT"))
	return err == nil && IsVirtualFunction(mellanox, device)
}

// MayShowXDRAsSDR reports whether the model is a ConnectX-8 or later, and the kernel is not known to be one that has
// the speed XDR, as Linux 6.12 does. Linux 6.1 shows a speed that it does not know as SDR.
func MayShowXDRAsSDR(model, kernel string) bool {
	var major, minor int
	_, err := fmt.Sscanf(kernel, "%d.%d", &major, &minor)
	knowsXDR := err == nil && (major > 6 || major == 6 && minor >= 12)
	return !knowsXDR && slices.Contains([]string{"MT4131", "MT4133", "MT4135"}, model)
}

func find(matches func(*Family) bool) Family {
	for i := range families {
		if matches(&families[i]) {
			return families[i]
		}
	}
	return Family{}
}
