package toolruns

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// unacknowledged reports whether messages were sent and never arrived.
func (t *trial) unacknowledged() bool { return t.outcome().Is(outcome.Unacknowledged) || t.stalled() }

// missedPeer also holds when the adapter refused the peer's address, before any message.
func (t *trial) missedPeer() bool { return t.unacknowledged() || t.endedOn(facts.ToolSetPath) }

// stalled reports whether a client began to measure and was stopped, or gave up, before the end.
func (t *trial) stalled() bool {
	if t.cause != nil || t.Role != facts.RoleClient {
		return t.endedOn(facts.ToolSilence)
	}
	if t.Result == nil {
		return t.Measuring != nil && t.complaint(facts.ToolCPUFrequency) == nil
	}
	// Only the server's complaint tells a sweep of all sizes that stopped from a paste that was cut short.
	partner := t.partner()
	return t.given(facts.OptionAllSizes) && t.Result.Bytes < maxPayload &&
		partner != nil && partner.endedOn(facts.ToolPeerLeft)
}

func noResult(t *trial) *sighting {
	if !t.stalled() {
		return nil
	}
	s := t.lostPackets(seen(condition.NoResult, "%s connected to %s, and no transfer completed", t.name(), t.peer()))
	switch {
	case t.Result != nil:
		s.Title = fmt.Sprintf("%s to %s stopped after its first results", t.name(), t.peer())
	case t.cause == nil:
		if partner := t.partner(); partner != nil && partner.passed() {
			return nil
		}
		s.Evidence = append(s.Evidence, *t.Measuring)
		s.Severity = diagnosis.Warning
	}
	return s
}

// lostPackets adds what the run shows for or against each cause of lost packets.
func (t *trial) lostPackets(s *sighting) *sighting {
	s.Side, s.Confidence = diagnosis.Fabric, diagnosis.Possible
	s.Evidence = t.addressLines()
	s.Detail = sentences(t.sizeRemark(), t.comparison(), t.deviceRemark(), t.gidRemark())
	return s
}

func (t *trial) sizeRemark() string {
	switch size := t.number(facts.OptionSize); {
	case t.Result != nil:
		return "Earlier transfers completed, so the peer may have finished first, as when the ends' options differ."
	case t.linkLayer() == facts.LinkEthernet && size > 0 && size <= payloadIn1500:
		return "The messages were too small for the MTU to matter."
	}
	return ""
}

func (t *trial) deviceRemark() string {
	if !t.Typed || t.usesCM() || t.given(facts.OptionDevice) {
		return ""
	}
	remark := "Without -d and -i the test ran" + cmp.Or(t.onDevice(), " on port 1") +
		", as it takes the first device whatever the address."
	address, _ := netip.ParseAddr(t.Address)
	if _, holder := t.holderOf(address); holder != nil && holder.Bond != nil {
		return fmt.Sprintf("%s %s is on the bond %s, whose active slave may be another port.",
			remark, address, holder.Name)
	}
	if slices.ContainsFunc(t.host.Network.Interfaces, func(i facts.Interface) bool { return i.Bond != nil }) {
		return remark + " This host has a bond, whose active slave may be another port."
	}
	return remark
}

func (t *trial) gidRemark() string {
	local, remote := gidOf(t.Local), gidOf(t.Remote)
	if t.linkLayer() != facts.LinkEthernet || t.usesCM() || !local.IsValid() || !remote.IsValid() {
		return ""
	}
	if local.IsLinkLocalUnicast() && !local.Is4In6() {
		return "LID 0 is normal on RoCE, but the GIDs are link-local, and so cross no router or VLAN."
	}
	local, remote = local.Unmap(), remote.Unmap()
	const usualIPv4Subnet, usualIPv6Subnet = 24, 64
	bits := usualIPv6Subnet
	if local.Is4() {
		bits = usualIPv4Subnet
	}
	if !netip.PrefixFrom(local, bits).Contains(remote) {
		return fmt.Sprintf("%s and %s seem to be in different subnets, which needs RoCE v2 and a route.", local, remote)
	}
	return "LID 0 is normal on RoCE."
}
