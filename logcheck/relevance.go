package logcheck

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// weighRelevance dismisses what the other evidence shows to be about something else than NFS over RDMA.
func (j judge) weighRelevance(w *weight, s *signature.Signature, e *facts.Event) {
	switch {
	case s.Severity == diagnosis.Info:
	case s.IfServing && j.servesNothing(s.Record):
		w.dismiss(", but nothing shows that this host serves NFS")
	case s.IfServing && s.Role == "" && j.bootedWithoutRDMA():
		w.dismiss(", but this host has no RDMA, and nothing shows that NFS suffered")
	case j.Host.Run == nil && j.isOtherServer(e.Fields["server"]):
		w.dismiss(", but it is mounted over TCP and is not the RDMA server")
	case !s.IfServing:
		j.weighOrigin(w, s, e)
	}
}

// weighOrigin ties the event to its device, and the device to the use that is made of it.
func (j judge) weighOrigin(w *weight, s *signature.Signature, e *facts.Event) {
	h := j.hardware()
	o := h.originOf(e)
	layer := s.Condition.Layer()
	// A site wrote its rules for devices that matter to it.
	builtIn := slices.Contains(signature.BuiltIn(), s.Record)
	ofHardware := builtIn && (layer == diagnosis.Adapter || layer == diagnosis.Port)
	users, pathsKnown := j.targetsUsing(o.address, layer)
	isAdapter := hasCard(h.adapters, o.address)
	mustBeOther := len(h.adapters) > 0 || j.Host.Run != nil || busOf(o.address) == "00"

	switch {
	case ofHardware && len(users) > 0:
		if len(users) < len(j.Host.Targets) {
			w.targets = users
		}
		j.weighHarmless(w, s, e, o)
	case (ofHardware || s.AnyDevice) && h.cannotDoRDMA(o), s.AnyDevice && !isAdapter && mustBeOther:
		w.dismiss(", which is not an RDMA adapter")
	case (ofHardware || e.Fields["nic"] != "") && h.isOtherMake(o, s.Routine):
		w.dismiss(", but the RDMA devices that were seen are another maker's")
	case ofHardware && pathsKnown:
		w.dismiss(", but the path to the server does not lead through it")
	case ofHardware && j.serverAnsweredWithout(o, e):
		w.dismiss(", but the server was reached through another adapter")
	case builtIn && j.isUnused(s, e, o):
		w.dismiss(", but nothing in this log shows that RDMA or NFS uses it")
	case s.AnyDevice && !isAdapter:
		w.confidence, w.note = diagnosis.Possible, ", which matters if that is the RDMA adapter (see lspci)"
	case ofHardware:
		j.weighHarmless(w, s, e, o)
	}
}

// weighHarmless dismisses a message of an adapter in use where other evidence shows that it costs nothing.
func (j judge) weighHarmless(w *weight, s *signature.Signature, e *facts.Event, o origin) {
	switch {
	case s.Is(condition.PCIeLink.Code) && j.linkCarriesPorts(o.address, e.Fields["have"]):
		w.dismiss(", which is enough for its port")
	case s.Is("adapter.pcie-link/limited") && j.fastestPortOn(o.address) == 0 && isOneGenerationBehind(e):
		w.dismiss(", which matters only if its port is faster than that")
	case s.Is("adapter.driver-crash/warning") && e.Fields["fault"] == "field-spanning write": // CONFIG_FORTIFY_SOURCE
		w.dismiss(", but it is only a check of the kernel's build that objects to a copy")
	}
}

// linkCarriesPorts reports whether the function has an active port, and none faster than so many Gb/s.
func (j judge) linkCarriesPorts(address, gigabits string) bool {
	fastest := j.fastestPortOn(address)
	carried, err := strconv.ParseFloat(gigabits, 64)
	return err == nil && fastest > 0 && carried >= fastest
}

// fastestPortOn returns 0 if no rate is known. A port with no known address, as in ibstat, may be the function's.
func (j judge) fastestPortOn(address string) (fastest float64) {
	for _, port := range topology.Ports(j.Host) {
		own := port.Device.PCIAddress
		if (own == "" || sameFunction(own, address)) && port.State == facts.PortActive {
			fastest = max(fastest, port.Rate)
		}
	}
	return fastest
}

// isOneGenerationBehind reports whether a PCIe link has all its lanes, at half the speed. Many cards are built to
// fill their port in such a slot.
func isOneGenerationBehind(e *facts.Event) bool {
	var speed, best float64
	var lanes, mostLanes int
	_, err := fmt.Sscanf(strings.ReplaceAll(e.Fields["link"]+" "+e.Fields["best"], " PCIe", ""),
		"%f GT/s x%d %f GT/s x%d", &speed, &lanes, &best, &mostLanes)
	return err == nil && lanes == mostLanes && speed >= 8 && 2*speed >= best
}

// servesNothing reports whether the host is a client, or its log is whole or has other messages, and none
// about NFS. Lines that were pasted by themselves were chosen for a reason.
func (j judge) servesNothing(own *signature.Record) bool {
	if j.Host.Server != nil || j.Host.Role == facts.RoleServer {
		return false
	}
	if j.Host.Role == facts.RoleClient && j.Host.Name != "" { // Lines without a name may be of both ends.
		return true
	}
	others := j.isWholeLog()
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
