package logcheck

import (
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// hardware is what a machine's facts and its log, taken together, say of its adapters.
type hardware struct {
	// addresses maps the names of interfaces and RDMA devices to their PCI functions.
	addresses map[string]string
	// adapters lists the functions that can do RDMA, and withRDMA those whose RDMA side was seen.
	adapters, withRDMA []string
	// linked lists the functions of adapters that had a link, and unstarted those that failed to start.
	linked, unstarted []string
	// functions is the kernel's list of all kinds of functions.
	functions []facts.LoggedFunction
	// devices holds the modules of the RDMA devices that were seen, and loaded also of the drivers that only spoke.
	// Both have "" for a device that may sit on any adapter, such as rxe0 or rocep65s0.
	devices, loaded map[string]bool
	// fromBoot says that the log holds the kernel's start, and hasTransport that RPC-over-RDMA was loaded.
	fromBoot, hasTransport bool
}

func (j judge) hardware() *hardware {
	type key struct{ host *facts.Host }
	return diagnosis.Remember(j.Pass, key{j.Host}, func() *hardware {
		h := &hardware{addresses: map[string]string{}, devices: map[string]bool{}, loaded: map[string]bool{}}
		for _, host := range j.sameMachine() {
			h.addFacts(host)
			j.addLog(h, &host.Log)
		}
		return h
	})
}

func (h *hardware) addFacts(host *facts.Host) {
	for _, function := range host.PCI {
		include(&h.adapters, function.Address)
	}
	for _, iface := range host.Network.Interfaces {
		h.addresses[iface.Name] = cmp.Or(iface.PCIAddress, h.addresses[iface.Name])
	}
	for i := range host.Devices {
		d := &host.Devices[i]
		h.addDevice(drivers.OfDevice(d))
		h.addresses[d.Name] = d.PCIAddress
		include(&h.adapters, d.PCIAddress)
		include(&h.withRDMA, d.PCIAddress)
		if slices.ContainsFunc(d.Ports, func(p facts.Port) bool { return p.State == facts.PortActive }) {
			include(&h.linked, d.PCIAddress)
		}
	}
}

func (h *hardware) addDevice(family drivers.Family) {
	if family.Software {
		family.Module = ""
	}
	h.devices[family.Module], h.loaded[family.Module] = true, true
}

func (j judge) addLog(h *hardware, log *facts.Log) {
	h.functions = append(h.functions, log.Functions...)
	h.fromBoot = h.fromBoot || log.FromBoot
	origins := make([]origin, len(log.Events))
	for i := range log.Events {
		o := originOf(&log.Events[i])
		if o.name != "" && h.addresses[o.name] == "" {
			h.addresses[o.name] = o.address
		}
		origins[i] = o
	}
	for i, o := range origins {
		e := &log.Events[i]
		s := j.catalogue.ByID(e.Signature)
		switch {
		case s == nil, s.AnyDevice, o.foreign:
			continue
		case s.Is("rpc.routine/connected"):
			h.addDevice(drivers.OfName(e.Fields["detail"]))
		case s.Is("modules.routine/transport"):
			h.hasTransport = true
		case o.family.Software:
			h.loaded[""] = true
		case o.rdma && o.family.Module != "":
			h.loaded[o.family.Module] = true
		}
		address := cmp.Or(o.address, h.addresses[o.name])
		include(&h.adapters, address)
		if o.rdma {
			include(&h.withRDMA, address)
		}
		if o.rdma && s.Is("port.routine/link-up") {
			include(&h.linked, address)
		}
		if s.Is(condition.StartFailed.Code) {
			include(&h.unstarted, address)
		}
	}
}

func include(addresses *[]string, address string) {
	if address != "" && !slices.Contains(*addresses, address) {
		*addresses = append(*addresses, address)
	}
}

func hasCard(addresses []string, address string) bool {
	return slices.ContainsFunc(addresses, func(other string) bool { return sameCard(other, address) })
}

// originOf completes what the event's own line says.
func (h *hardware) originOf(e *facts.Event) origin {
	o := originOf(e)
	o.address = cmp.Or(o.address, h.addresses[o.name])
	o.rdma = o.rdma || hasCard(h.withRDMA, o.address)
	return o
}

// cannotDoRDMA goes by the driver that speaks, and by the class and model that the kernel found at the address.
func (h *hardware) cannotDoRDMA(o origin) bool {
	const network, ethernet, infiniBand, wireless = 0x02, 0x0200, 0x0c06, 0x0280
	i := slices.IndexFunc(h.functions, func(f facts.LoggedFunction) bool { return sameFunction(f.Address, o.address) })
	if o.rdma || i < 0 {
		return o.foreign
	}
	switch f := h.functions[i]; {
	case drivers.OfPCI(f.Vendor, f.Device).Module != "", f.Class == infiniBand:
		return false
	case f.Class == ethernet && o.driver == "i40e":
		return true // Of its adapters only the X722 has RDMA, and OfPCI knows that one.
	default:
		return f.Class>>8 != network || f.Class == wireless || o.foreign
	}
}

// isOtherMake reports whether RDMA is known to run on other makers' adapters alone. A card that was only ever
// unplugged may have its RDMA driver loaded, so for a routine message it is the devices that count.
func (h *hardware) isOtherMake(o origin, routine bool) bool {
	lacks := func(modules map[string]bool) bool {
		return len(modules) > 0 && !modules[o.family.Module] && !modules[""]
	}
	return o.family.Module != "" && !o.family.Software && (lacks(h.loaded) || routine && lacks(h.devices))
}
