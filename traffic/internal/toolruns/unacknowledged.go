package toolruns

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// unacknowledged reports whether messages were sent and never arrived. A completion whose status
// the program does not print counts, since that is by far the most common status.
func (t *trial) unacknowledged() bool {
	return t.endedOn(facts.ToolCompletion) && (t.cause.Status == statusRetryExceeded || t.cause.Status == 0) || t.stalled()
}

// stalled reports whether a client began to measure and was stopped, or gave up, before the end.
func (t *trial) stalled() bool {
	if t.cause != nil || t.Role != facts.RoleClient {
		return t.endedOn(facts.ToolSilence)
	}
	if t.Result == nil {
		return t.Measuring != nil && t.complaint(facts.ToolCPUFrequency) == nil
	}
	// The text of a sweep may merely have been cut; the server's complaint shows that the sweep was.
	partner := t.partner()
	return t.given(facts.OptionAllSizes) && t.Result.Bytes < maxPayload && partner != nil && partner.endedOn(facts.ToolPeerLeft)
}

var retryExceeded = diagnosis.Check{
	For: condition.RetryExceeded,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		if !t.unacknowledged() {
			return nil
		}
		f := lostPackets(t)
		if t.cause.Status == 0 {
			f.Title = fmt.Sprintf("The first transfers of %s to %s failed; it hides their completion status, most likely 12 (no acknowledgement)", t.name(), t.peer())
		} else {
			f.Title = fmt.Sprintf("%s got no acknowledgement from %s: %s", t.name(), t.peer(), t.completionText())
		}
		return f
	}, facts.ToolCompletion),
}

var noResult = diagnosis.Check{
	For: condition.NoResult,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		if !t.stalled() {
			return nil
		}
		f := lostPackets(t)
		f.Title = fmt.Sprintf("%s connected to %s, and no transfer completed", t.name(), t.peer())
		switch {
		case t.Result != nil:
			f.Title = fmt.Sprintf("%s to %s stopped after its first results", t.name(), t.peer())
		case t.cause == nil:
			if partner := t.partner(); partner != nil && partner.passed() {
				return nil
			}
			f.Evidence, f.Severity = append(f.Evidence, *t.Measuring), diagnosis.Warning
		}
		return f
	}),
}

// lostPackets lists the causes that remain for this run's fabric and options, each with its test.
func lostPackets(t *trial) *diagnosis.Sighting {
	f := &diagnosis.Sighting{Side: diagnosis.Fabric, Confidence: diagnosis.Possible, Evidence: t.addressLines()}
	causes := "The text cannot tell the causes apart: "
	mtuStep := "Test the MTU: if -m 1024 or a message size of 64 passes, a switch or the peer drops larger (jumbo) frames."
	filterStep := "Let UDP port 4791 through every firewall, compare VLAN and flow control (PFC) on the switch, and see whether the peer's counters move:  rdma statistic"
	switch link := t.linkLayer(); {
	case link == facts.LinkInfiniBand:
		causes += "the two ports are on different fabrics or partitions (P_Key), a route or cable between them is dead, or the peer had exited."
		f.Fix = []string{
			"Compare the SM lid and the partitions of the two ports, and try the route between them:  ibtracert " + t.lids(),
			"Look for bad links:  ibqueryerrors",
		}
	case link == facts.LinkEthernet && t.usesCM():
		causes += "an MTU mismatch, with a switch that drops large frames while the small ones of the connection pass; loss under load without flow control; or a peer that had exited."
		f.Fix = []string{mtuStep, filterStep}
	case t.sentOnlySmall():
		causes += "a GID index of the wrong address, VLAN or RoCE version, no route between the GIDs' subnets, a filter, or a peer that had exited. The messages were too small for the MTU to matter."
		f.Fix = append(t.gidSteps(), filterStep)
	default:
		causes += "a GID index of the wrong address, VLAN or RoCE version, no route between the GIDs' subnets, an MTU that the path cannot carry, a filter, or a peer that had exited."
		f.Fix = append(t.gidSteps(), mtuStep, filterStep)
		if link == "" {
			f.Fix = append(f.Fix, "On InfiniBand, compare the SM lid and the partitions (P_Key) of the two ports:  ibstat")
		}
	}
	if t.tookFirstDevice() {
		f.Fix = append([]string{"Rerun with -d DEVICE -i PORT at each end, for the port behind the address (of a bond, its active slave), or with perftest's -R:  ibdev2netdev"}, f.Fix...)
	}
	f.Explanation = sentences("The ends met and exchanged addresses, but the RDMA packets, or their acknowledgements, were lost until the retries ran out.",
		t.progress(), t.contrast(), t.deviceChoice(), t.gidRemark(), causes)
	return f
}

func (t *trial) sentOnlySmall() bool {
	size := t.number(facts.OptionSize)
	return t.linkLayer() == facts.LinkEthernet && size > 0 && size <= payloadIn1500
}

func (t *trial) lids() string {
	if t.Local == nil || t.Remote == nil || t.Local.LID == 0 || t.Remote.LID == 0 {
		return "LID PEER_LID"
	}
	return fmt.Sprint(t.Local.LID, t.Remote.LID)
}

func (t *trial) progress() string {
	if t.Result == nil {
		return ""
	}
	return "Earlier transfers of this run completed, so the path exists: the peer may have finished first, as it does when the ends have different options."
}

func (t *trial) tookFirstDevice() bool {
	return t.Typed && !t.usesCM() && !t.given(facts.OptionDevice)
}

func (t *trial) deviceChoice() string {
	if !t.tookFirstDevice() {
		return ""
	}
	taken := ""
	if device := t.setting(facts.OptionDevice); device != "" {
		taken = " (" + device + " here"
		if partner := t.partner(); partner != nil && partner.setting(facts.OptionDevice) != "" {
			taken += ", " + partner.setting(facts.OptionDevice) + " at " + t.peer()
		}
		taken += ")"
	}
	return sentences("Without -d and -i the test took the first device and port 1"+taken+
		"; the address only selects the TCP connection over which the ends meet.", t.bondRemark())
}

func (t *trial) bondRemark() string {
	if address, err := netip.ParseAddr(t.Address); err == nil {
		if _, holder := t.holderOf(address); holder != nil && holder.Bond != nil {
			return fmt.Sprintf("%s belongs to the bond %s, whose active slave, which ping uses, need not be that port.", address, holder.Name)
		}
	}
	if slices.ContainsFunc(t.host.Network.Interfaces, func(i facts.Interface) bool { return i.Bond != nil }) {
		return "This host has a bond, whose active slave need not be that port."
	}
	return ""
}

func (t *trial) gidRemark() string {
	local, remote := gidOf(t.Local), gidOf(t.Remote)
	if t.linkLayer() != facts.LinkEthernet || t.usesCM() || !local.IsValid() || !remote.IsValid() {
		return ""
	}
	if local.IsLinkLocalUnicast() && !local.Is4In6() {
		return "LID 0 is normal on RoCE, but the GIDs are link-local, which works only on one untagged Ethernet segment."
	}
	local, remote = local.Unmap(), remote.Unmap()
	const usualIPv4Subnet, usualIPv6Subnet = 24, 64
	bits := usualIPv6Subnet
	if local.Is4() {
		bits = usualIPv4Subnet
	}
	if !netip.PrefixFrom(local, bits).Contains(remote) {
		return fmt.Sprintf("%s and %s seem to be in different subnets, which needs RoCE v2 and a route through the RDMA interface.", local, remote)
	}
	return "LID 0 is normal on RoCE."
}
