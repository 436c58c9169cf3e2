package observe

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/kernel"
)

const pciDevices = "sys/bus/pci/devices"

// PCI classes, without their last byte.
const (
	classNetwork          = 0x0200
	classInfiniBand       = 0x0207
	classFabric           = 0x0208
	classSerialInfiniBand = 0x0c06
)

// pci does not use procfs, which gives up on all functions when one is odd, and on the speeds that
// kernels before 5.7 print.
func (o *observer) pci() {
	o.host.PCI, _ = attempt(o, diagnosis.Adapter, "PCI devices", listAdapters)
	each(o.host.PCI, func(function *facts.PCIDevice) {
		listed := *function
		what := "PCI device " + listed.Address
		detailed, err := attempt(o, diagnosis.Adapter, what, func(root hostfs.Dir) facts.PCIDevice {
			return withLinkAndHealth(root.Sub(pciDevices, listed.Address), listed)
		})
		if err == nil {
			*function = detailed
		}
	})
}

// listAdapters reads only what the kernel remembers, and so wakes no device.
func listAdapters(root hostfs.Dir) []facts.PCIDevice {
	var adapters []facts.PCIDevice
	all := root.Sub(pciDevices)
	for _, address := range all.Names() {
		dir := all.Sub(address)
		class := dir.Number("class") >> 8
		fabric := class == classInfiniBand || class == classFabric || class == classSerialInfiniBand
		if !fabric && class&0xff00 != classNetwork {
			continue
		}
		vendor, device := dir.Number("vendor"), dir.Number("device")
		family := drivers.OfPCI(vendor, device)
		if !fabric && family.Module == "" && !dir.Has("infiniband") {
			continue
		}
		driver := driverOf(dir)
		label := cmp.Or(drivers.OfDriver(driver).Label, family.Label, "fabric adapter")
		description := fmt.Sprintf("%s [%04x:%04x]", label, vendor, device)
		adapters = append(adapters, facts.PCIDevice{
			Address: address, Description: description, Driver: &driver, FabricOnly: fabric,
			VirtualFunction: dir.Link("physfn") != "" || drivers.IsVirtualFunction(vendor, device),
			Source:          dir.Source("", description+", driver "+cmp.Or(driver, "none")),
		})
	}
	return adapters
}

// driverOf also serves a copy that was made without its links.
func driverOf(device hostfs.Dir) string {
	if driver := device.Link("driver"); driver != "" {
		return driver
	}
	return device.Value("uevent", "DRIVER")
}

// pciAddressOf returns the address of the PCI function behind an RDMA device or an interface, or "".
func pciAddressOf(dir hostfs.Dir) string {
	if target := dir.Link("device"); strings.Count(target, ":") == 2 {
		return target
	}
	return dir.Sub("device").Value("uevent", "PCI_SLOT_NAME")
}

func withLinkAndHealth(dir hostfs.Dir, function facts.PCIDevice) facts.PCIDevice {
	if !function.VirtualFunction { // it shares its parent's link, and reports none
		function.Link, function.MaxLink = readLink(dir, "current"), readLink(dir, "max")
		if function.MaxLink.Speed == 2.5 && function.MaxLink.Width == 1 { // what a function inside the chipset claims
			function.Link, function.MaxLink = facts.PCIeLink{}, facts.PCIeLink{}
		}
		function.Errors = readPCIeErrors(dir)
		// The width is a field of six bits. A function without a driver may just be asleep.
		if *function.Driver != "" && dir.Number("current_link_width") == 1<<6-1 {
			function.Unreadable = new(dir.Source("current_link_width", "63 (all ones)"))
		}
	}
	if dir.Live() && *function.Driver != "" {
		dir.Doing("devlink health")
		function.Health = kernel.Health(function.Address)
	}
	return function
}

func readLink(dir hostfs.Dir, which string) facts.PCIeLink {
	speed, width := dir.Text(which+"_link_speed"), dir.Number(which+"_link_width")
	number, _, _ := strings.Cut(speed, " ") // "16.0 GT/s PCIe", "8 GT/s" or "Unknown"
	rate, err := strconv.ParseFloat(number, 64)
	const widest = 32 // a function without a link reads 0, 63 or 255
	if err != nil || !(rate > 0 && rate < 1000) || width <= 0 || width > widest {
		return facts.PCIeLink{}
	}
	return facts.PCIeLink{
		Speed: rate, Width: width, Source: dir.Source(which+"_link_*", fmt.Sprintf("%s, x%d", speed, width)),
	}
}

func readPCIeErrors(dir hostfs.Dir) *facts.PCIeErrors {
	var totals []string
	total := func(kind string) uint64 {
		_, line, found := strings.Cut(dir.Text("aer_dev_"+kind), "TOTAL_")
		if !found {
			return 0
		}
		totals = append(totals, line)
		_, number, _ := strings.Cut(line, " ")
		count, _ := strconv.ParseUint(number, 10, 64)
		return count
	}
	errs := facts.PCIeErrors{Correctable: total("correctable"), NonFatal: total("nonfatal"), Fatal: total("fatal")}
	if totals == nil {
		return nil
	}
	errs.Source = dir.Source("aer_dev_*", strings.Join(totals, ", "))
	return &errs
}
