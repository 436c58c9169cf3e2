package logcheck

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// weighRelevance dismisses what the other evidence shows to be about something else than NFS over RDMA.
func (j judge) weighRelevance(w *weight, s *signature.Signature, e *facts.Event) {
	switch {
	case s.AnyDevice:
		j.weighDevice(w, busOf(e.Fields["device"]))
	case s.IfServing && j.servesNothing(s.Record):
		w.dismiss(", but nothing shows that this host serves NFS")
	case s.Routine && j.isOtherMake(e.Fields["nic"]):
		w.dismiss(", but the RDMA devices that were seen are another maker's")
	case j.Host.Run == nil && s.Severity != diagnosis.Info && j.isOtherServer(e.Fields["server"]):
		w.dismiss(", but it is mounted over TCP and is not the RDMA server")
	}
}

func (j judge) weighDevice(w *weight, bus string) {
	const chipset = "00"
	adapters := j.adapterBuses()
	switch {
	case slices.Contains(adapters, bus):
	case len(adapters) > 0, j.Host.Run != nil, bus == chipset:
		w.dismiss(", which is not an RDMA adapter")
	default:
		w.confidence, w.note = diagnosis.Possible, ", which matters if that is the RDMA adapter (see lspci)"
	}
}

// servesNothing reports whether the host is a client, or its log has other messages and none about NFS.
// Lines that were pasted by themselves were chosen for a reason.
func (j judge) servesNothing(own *signature.Record) bool {
	if j.Host.Server != nil || j.Host.Role == facts.RoleServer {
		return false
	}
	if j.Host.Role == facts.RoleClient && j.Host.Name != "" { // Lines without a name may be of both ends.
		return true
	}
	others := false
	for _, e := range j.Host.Log.Events {
		if s := j.catalogue.ByID(e.Signature); s != nil && s.Record != own {
			if layer := s.Condition.Layer(); layer == diagnosis.RPC || layer == diagnosis.NFS {
				return false
			}
			others = true
		}
	}
	isClient := func(h *facts.Host) bool { return h.Role == facts.RoleClient }
	return others && !slices.ContainsFunc(j.Peers, isClient)
}

// isOtherServer reports whether the host has RDMA mounts, and mounts this server without RDMA only.
func (j judge) isOtherServer(server string) bool {
	mounted, anyRDMA := false, false
	for i := range j.Host.Mounts {
		m := &j.Host.Mounts[i]
		if m.Server == server || m.Address.String() == server {
			if m.OverRDMA() || m.Protocol == "" {
				return false
			}
			mounted = server != ""
		}
		anyRDMA = anyRDMA || m.OverRDMA()
	}
	return mounted && anyRDMA
}

// makers goes by the start of the name of an Ethernet driver or an RDMA device.
var makers = map[string]string{
	"mlx": "NVIDIA", "bnxt": "Broadcom", "ice": "Intel", "i40": "Intel", "irdma": "Intel",
	"qed": "Marvell", "cxgb4": "Chelsio", "hfi1": "Cornelis",
}

// makerOf returns "" for a name that does not tell, such as rocep65s0 or rxe0.
func makerOf(name string) string {
	for start, maker := range makers {
		if strings.HasPrefix(name, start) {
			return maker
		}
	}
	return ""
}

// isOtherMake reports whether RDMA devices are known, and none can sit on an adapter of this Ethernet driver.
func (j judge) isOtherMake(nic string) bool {
	if nic == "" {
		return false
	}
	var devices []string
	for _, d := range j.Host.Devices {
		devices = append(devices, d.Name)
	}
	for _, e := range j.Host.Log.Events {
		if e.Signature == "rpc.routine/connected" {
			devices = append(devices, e.Fields["detail"])
		}
	}
	return len(devices) > 0 && !slices.ContainsFunc(devices, func(device string) bool {
		maker := makerOf(device)
		return maker == "" || maker == makerOf(nic)
	})
}

var pciAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[0-9a-f]{4}:)?([0-9a-f]{2}):[0-9a-f]{2}\.[0-7]$`)
})

// busOf returns "" for a name that is no PCI address. All functions of one card share a bus.
func busOf(device string) string {
	if match := pciAddress().FindStringSubmatch(strings.ToLower(device)); match != nil {
		return match[1]
	}
	return ""
}

// adapterBuses returns the PCI buses on which the evidence shows an RDMA adapter.
func (j judge) adapterBuses() []string {
	var adapters []string
	for _, h := range j.sameMachine() {
		for _, d := range h.PCI {
			adapters = append(adapters, busOf(d.Address))
		}
		for _, d := range h.Devices {
			adapters = append(adapters, busOf(d.PCIAddress))
		}
		for _, e := range h.Log.Events {
			if s := j.catalogue.ByID(e.Signature); s != nil && !s.AnyDevice {
				adapters = append(adapters, busOf(e.Fields["device"]))
			}
		}
	}
	return slices.DeleteFunc(adapters, func(bus string) bool { return bus == "" })
}
