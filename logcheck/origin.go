package logcheck

import (
	"slices"
	"strings"
	"unicode"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// origin is what a message says of the hardware that it comes from. What is empty is not known.
type origin struct {
	// address is that of the PCI function, and name its interface or RDMA device.
	address, name string
	// driver is the one that the line starts with.
	driver string
	family drivers.Family
	// rdma says that an RDMA driver speaks, not only the Ethernet driver of a card that could have one.
	rdma bool
	// foreign says that the driver has nothing to do with RDMA adapters.
	foreign bool
}

var (
	// devicePrefix is how the kernel starts a device's message: "mlx5_core 0000:41:00.0 ens2f0np0: ".
	devicePrefix = lazy.Regexp(`([\w-]+) ([0-9a-f]{4,5}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7])(?: ([\w.-]+))?: `)
	pciAddress   = lazy.Regexp(`^(?:([0-9a-f]{4,5}):)?([0-9a-f]{2}):([0-9a-f]{2})\.[0-7]$`)
)

var (
	// rdmaWords are the names of the RDMA core, and of RDMA drivers that have no family.
	rdmaWords = []string{"infiniband", "rdmavt", "i40iw", "iw_cxgb3", "hns_roce", "erdma", "vmw_pvrdma", "mana_ib"}
	// neutralDrivers may speak of an RDMA adapter, or of any other device.
	neutralDrivers = []string{"pci", "pcieport", "vfio-pci", "qed", "cxgb3", "hns3", "idpf", "iavf", "ionic", "mana"}
)

func originOf(e *facts.Event) origin {
	o := origin{name: e.Fields["device"]}
	if busOf(o.name) != "" {
		o.address, o.name = o.name, ""
	}
	text := e.Fields["module"] + " " + e.Fields["nic"]
	if len(e.Samples) > 0 {
		text += " " + e.Samples[0].Text
	}
	isSeparator := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		family := drivers.OfName(word)
		if o.family.Module == "" {
			o.family = family
		}
		isRDMASide := family.Module != "" && (word == family.Module || strings.HasPrefix(word, family.Prefix))
		o.rdma = o.rdma || isRDMASide || slices.Contains(rdmaWords, word)
	}
	if match := devicePrefix().FindStringSubmatch(text); match != nil {
		o.driver = match[1]
		if o.address == "" {
			o.address = match[2]
		}
		if match[3] != "" {
			o.name = match[3]
		}
		o.foreign = o.family.Module == "" && !o.rdma && !slices.Contains(neutralDrivers, o.driver)
	}
	return o
}

// busOf returns "" for a name that is no PCI address.
func busOf(device string) string {
	if match := pciAddress().FindStringSubmatch(strings.ToLower(device)); match != nil {
		return match[2]
	}
	return ""
}

// sameCard compares PCI addresses, which may lack their domain. A card's functions share a bus, but bus 0 holds
// all of a chipset's or a virtual machine's devices.
func sameCard(a, b string) bool {
	x, y := pciAddress().FindStringSubmatch(a), pciAddress().FindStringSubmatch(b)
	if x == nil || y == nil || x[1] != "" && y[1] != "" && x[1] != y[1] {
		return false
	}
	return x[2] == y[2] && (x[2] != "00" || x[3] == y[3])
}

func sameFunction(a, b string) bool {
	return a != "" && b != "" && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a))
}
