package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/kernel"
)

// A port's tables have up to 1,024 entries and fill from the front, and each P_Key costs a call to the
// firmware. So reading stops after several unused entries in a row, unless an expected entry is missing.
const (
	shortRun   = 8
	wholeTable = math.MaxInt
)

func portDir(root hostfs.Dir, device string, number int) hostfs.Dir {
	return root.Sub(rdmaClass, device, "ports", strconv.Itoa(number))
}

// PortStates reads the state, rate and LIDs of the known ports again, at the cost of a few files
// each. A port that has vanished is left with no state, and a device that blocked before is not asked.
func PortStates(ctx context.Context, root string, host *facts.Host) {
	o := &observer{ctx: ctx, root: hostfs.Open(root), host: host}
	each(host.Devices, func(device *facts.Device) {
		if device.Blocked { // another reader would only queue up behind the first
			return
		}
		o.query(device, "RDMA device "+device.Name, func(root hostfs.Dir, d *facts.Device) {
			d.Unresponsive = nil
			for i := range d.Ports {
				readState(portDir(root, d.Name, d.Ports[i].Number), d, &d.Ports[i])
			}
		})
	})
	o.dropMisreadRates()
}

func (o *observer) dropMisreadRates() {
	for _, port := range topology.Ports(o.host) {
		if port.Speed == "SDR" && drivers.MayShowXDRAsSDR(port.Device.Model, o.host.System.Kernel) {
			port.Rate, port.Speed = 0, ""
		}
	}
}

func readPort(root hostfs.Dir, d *facts.Device, port *facts.Port) {
	dir := portDir(root, d.Name, port.Number)
	if layer := dir.Text("link_layer"); layer == facts.LinkInfiniBand || layer == facts.LinkEthernet {
		port.LinkLayer = layer
	}
	readState(dir, d, port)
	port.GIDs = readGIDs(dir, shortRun)
	if port.LinkLayer != facts.LinkInfiniBand {
		const takesConnections = 1 << 16 // IB_PORT_CM_SUP
		if port.LinkLayer == facts.LinkEthernet && len(port.GIDs) == 0 && !d.IWARP {
			capabilities := dir.Int("cap_mask")
			port.RoCEOff = capabilities != nil && *capabilities&takesConnections == 0
		}
		// The directory exists only where someone made it, in order to choose a version.
		config := root.Sub("sys/kernel/config/rdma_cm", d.Name, "ports", strconv.Itoa(port.Number))
		port.DefaultGIDType = config.Text("default_roce_mode")
		port.DefaultToS = config.Int("default_roce_tos")
		port.ForcedToS = parseForcedToS(root.Sub(rdmaClass, d.Name, "tc",
			strconv.Itoa(port.Number)).Text("traffic_class"))
		return
	}
	port.PKeys = readPKeys(dir, shortRun)
	if len(port.GIDs) > 0 && port.GIDs[0].Index == 0 {
		gid := netip.MustParseAddr(port.GIDs[0].Value).As16() // readGIDs keeps only what parses
		port.GUID = fmt.Sprintf("0x%x", gid[8:])
	}
}

// parseForcedToS reads "Global tclass=106" of NVIDIA's own driver. Its rules for single addresses are not followed.
func parseForcedToS(text string) *int {
	var tos int
	if _, err := fmt.Sscanf(text, "Global tclass=%d", &tos); err != nil || tos < 0 || tos > math.MaxUint8 {
		return nil
	}
	return &tos
}

func readState(dir hostfs.Dir, d *facts.Device, port *facts.Port) {
	state, err := dir.Read("state")
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.EACCES) { // neither is the adapter's doing
			d.Unresponsive = new(dir.Source("state", err.Error()))
		}
		port.State = ""
		return
	}
	physical := dir.Text("phys_state")
	port.State = facts.PortState(strings.TrimSuffix(stateName(state), "_DEFER"))
	port.PhysicalState = strings.TrimPrefix(stateName(physical), "<unknown>")
	port.Source = dir.Source("state", fmt.Sprintf("%s (phys_state %s)", state, cmp.Or(physical, "unknown")))
	if !drivers.OfDevice(d).Software {
		port.Rate, port.Width, port.Speed = parseRate(dir.Text("rate"))
	}
	if port.LinkLayer == facts.LinkInfiniBand {
		port.LID, port.SMLID = dir.Int("lid"), dir.Int("sm_lid")
	}
	port.QP1 = ""
	if dir.Live() && port.State == facts.PortActive && !d.IWARP {
		dir.Doing("the query of QP 1")
		port.QP1 = kernel.QP1State(d.Name, port.Number)
	}
}

// stateName takes the name from "4: ACTIVE".
func stateName(text string) string {
	_, name, _ := strings.Cut(text, ": ")
	return name
}

// parseRate reads "100 Gb/sec (4X EDR)". Old kernels leave out "SDR".
func parseRate(text string) (rate float64, width int, speed string) {
	n, _ := fmt.Sscanf(strings.TrimSuffix(text, ")"), "%f Gb/sec (%dX %s", &rate, &width, &speed)
	if n < 2 || !(rate > 0 && rate < 1e6) {
		return 0, 0, ""
	}
	return rate, width, cmp.Or(speed, "SDR")
}

// scanTable calls use for each entry of a table, and stops after run entries in a row that use declines.
func scanTable(table hostfs.Dir, run int, use func(index int, entry string) bool) {
	for index, unused := 0, 0; unused < run; index++ {
		entry, err := table.Read(strconv.Itoa(index))
		// A copy may lack entries that could not be read, so only a run of absent ones is the end.
		if err != nil && unused >= shortRun {
			return
		}
		unused++
		if err == nil && use(index, entry) {
			unused = 0
		}
	}
}

func readGIDs(port hostfs.Dir, run int) []facts.GID {
	var gids []facts.GID
	table, types, interfaces := port.Sub("gids"), port.Sub("gid_attrs", "types"), port.Sub("gid_attrs", "ndevs")
	scanTable(table, run, func(index int, entry string) bool {
		value, err := netip.ParseAddr(entry)
		// Unused entries are zero, on InfiniBand after the subnet's prefix.
		zeroEnd := strings.HasSuffix(entry, ":0000:0000:0000:0000")
		if err != nil || zeroEnd && (value.IsUnspecified() || value.IsLinkLocalUnicast()) {
			return false
		}
		name := strconv.Itoa(index)
		gids = append(gids, facts.GID{
			Index: index, Value: value.String(), Type: types.Text(name), Interface: interfaces.Text(name),
			Source: table.Source(name, value.String()),
		})
		return true
	})
	return gids
}

func readPKeys(port hostfs.Dir, run int) []uint16 {
	var keys []uint16
	scanTable(port.Sub("pkeys"), run, func(_ int, entry string) bool {
		key, err := strconv.ParseUint(entry, 0, 16)
		if err != nil || topology.Partition(uint16(key)) == 0 {
			return false
		}
		keys = append(keys, uint16(key))
		return true
	})
	return keys
}

// completeTables ties the ports to the interfaces, and reads to its end each table that seems to lack
// what an interface needs.
func (o *observer) completeTables() {
	tieIWARPPorts(o.host)
	incomplete := map[string]bool{}
	for i := range o.host.Network.Interfaces {
		iface := &o.host.Network.Interfaces[i]
		if iface.IPoIB == nil && len(topology.Routable(iface)) == 0 { // as are a container host's thousands of veths
			continue
		}
		port, ok := topology.PortUnder(o.host, iface.Name, netip.Addr{})
		if !ok {
			continue
		}
		if iface.IPoIB != nil {
			if iface.Parent == "" {
				port.Interface = iface.Name
			}
			if _, member := topology.Membership(port.Port, iface.IPoIB.PKey); !member {
				incomplete[port.Device.Name] = true
			}
		} else if port.Fabric() == topology.RoCE && slices.ContainsFunc(iface.Addresses, func(a netip.Prefix) bool {
			return !a.Addr().IsLinkLocalUnicast() && topology.GIDFor(port.Port, a.Addr(), iface.Name) == nil
		}) {
			incomplete[port.Device.Name] = true
		}
	}
	each(o.host.Devices, func(device *facts.Device) {
		if incomplete[device.Name] && !device.Blocked {
			o.query(device, "RDMA device "+device.Name, readWholeTables)
		}
	})
	for _, port := range topology.Ports(o.host) {
		if iface := o.host.Interface(port.Interface); iface != nil && port.Fabric() == topology.RoCE {
			port.ActiveMTU = topology.RoCEMTU(iface.MTU)
		}
	}
}

func readWholeTables(root hostfs.Dir, d *facts.Device) {
	for i := range d.Ports {
		port := &d.Ports[i]
		if dir := portDir(root, d.Name, port.Number); port.LinkLayer == facts.LinkInfiniBand {
			port.PKeys = readPKeys(dir, wholeTable)
		} else if port.State == facts.PortActive {
			port.GIDs = readGIDs(dir, wholeTable)
		}
	}
}
