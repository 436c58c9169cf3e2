package observe

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
)

const rdmaClass = "sys/class/infiniband"

// devices does not use procfs, which always reads the counters, loses a device for one odd file, and
// has no LIDs, GIDs or P_Keys.
func (o *observer) devices() {
	listed, _ := attempt(o, diagnosis.Adapter, "RDMA devices", listDevices)
	o.host.Devices, o.host.DeviceList = listed.Devices, listed.DeviceList
	var cards sync.Map // by device; an abandoned reader may still write to it
	each(o.host.Devices, func(device *facts.Device) {
		o.query(device, "RDMA device "+device.Name, func(root hostfs.Dir, d *facts.Device) {
			queryDevice(root, d)
			cards.Store(d.Name, cardOf(root.Sub(rdmaClass, d.Name)))
		})
	})
	countSlots(o.host.Devices, &cards)
}

// cardOf returns the GUID that the physical functions of one card share, or "".
func cardOf(device hostfs.Dir) string {
	guid := device.Text("sys_image_guid")
	if strings.Trim(guid, "0:") != "" && device.Sub("device").Link("physfn") == "" {
		return guid
	}
	return ""
}

// countSlots finds the cards whose functions lie on different PCI buses.
func countSlots(devices []facts.Device, cards *sync.Map) {
	members, slots := map[any][]*facts.Device{}, map[any][]string{}
	for i, d := range devices {
		if card, ok := cards.Load(d.Name); ok && card != "" && d.PCIAddress != "" {
			members[card] = append(members[card], &devices[i])
			if slot := topology.Slot(d.PCIAddress); !slices.Contains(slots[card], slot) {
				slots[card] = append(slots[card], slot)
			}
		}
	}
	for card, all := range members {
		for _, d := range all {
			if count := len(slots[card]); count > 1 {
				d.Slots = count
			}
		}
	}
}

// query lets read fill in a copy of the device and keeps the result. If read hangs, it marks the device as blocked.
func (o *observer) query(device *facts.Device, what string, read func(root hostfs.Dir, d *facts.Device)) {
	scratch := *device
	scratch.Ports = slices.Clone(device.Ports)
	_, err := attempt(o, diagnosis.Adapter, what, func(root hostfs.Dir) bool {
		read(root, &scratch)
		return true
	})
	if err == nil {
		*device = scratch
	} else if blocked, ok := errors.AsType[*hostfs.BlockedError](err); ok {
		device.Blocked = true
		device.Unresponsive = &facts.Source{Name: blocked.Step, Text: "no answer within " + hostfs.Patience.String()}
	}
}

// listDevices reads only what needs no answer from an adapter, so that a dead one is still known.
func listDevices(root hostfs.Dir) (listed facts.Host) {
	class := root.Sub(rdmaClass)
	names, err := class.List()
	switch {
	case err == nil:
		listed.DeviceList = new(class.Source("", cmp.Or(strings.Join(names, " "), "is empty")))
	case errors.Is(err, fs.ErrNotExist) && root.Live() && root.Has("sys/class"):
		// In a copy this proves nothing: sos, for one, does not collect the directory.
		listed.DeviceList = new(class.Source("", "does not exist"))
	}
	for _, name := range names {
		dir := class.Sub(name)
		device := facts.Device{Name: name, PCIAddress: pciAddressOf(dir), Source: dir.Source("", "exists")}
		for _, number := range numbered(dir.Sub("ports").Names()) {
			device.Ports = append(device.Ports, facts.Port{Number: number})
		}
		listed.Devices = append(listed.Devices, device)
	}
	return listed
}

// numbered returns the names that are numbers, in rising order.
func numbered(names []string) []int {
	var numbers []int
	for _, name := range names {
		if number, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

func queryDevice(root hostfs.Dir, d *facts.Device) {
	dir := root.Sub(rdmaClass, d.Name)
	d.IWARP = strings.HasSuffix(dir.Text("node_type"), "RNIC")
	d.Firmware, d.NodeGUID = dir.Text("fw_ver"), dir.Text("node_guid")
	d.Model, d.Board = dir.Text("hca_type"), dir.Text("board_id")
	parent := dir.Text("parent")
	switch {
	case d.IWARP && (parent != "" || strings.HasPrefix(dir.Text("node_desc"), "Software iWARP")):
		d.Driver = drivers.SoftIWARP
	case parent != "":
		d.Driver = drivers.SoftRoCE
	default:
		base := driverOf(dir.Sub("device"))
		d.Driver = cmp.Or(drivers.OfDriver(base).Module, drivers.OfDevice(d).Module, base)
	}
	software := drivers.OfDevice(d).Software
	if software {
		d.PCIAddress = "" // older kernels link to the Ethernet adapter, which is no RDMA adapter
	}
	for i := range d.Ports {
		port := &d.Ports[i]
		readPort(root, d, port)
		switch {
		case software && parent != "":
			port.Interface = parent
		case port.LinkLayer != facts.LinkInfiniBand:
			port.Interface = ethernetInterface(dir, port, len(d.Ports))
		}
	}
}

// ethernetInterface finds a port's physical interface. The GID table may name a bond in its place.
func ethernetInterface(device hostfs.Dir, port *facts.Port, ports int) string {
	siblings := device.Sub("device", "net")
	var candidates []string
	for _, name := range siblings.Names() {
		// Some drivers number the card's ports in dev_port, although each is a function of its own.
		if ports == 1 || siblings.Sub(name).Number("dev_port") == port.Number-1 {
			candidates = append(candidates, name)
		}
	}
	switch {
	case len(candidates) == 1:
		return candidates[0]
	case len(port.GIDs) > 0:
		return port.GIDs[0].Interface
	}
	return ""
}
