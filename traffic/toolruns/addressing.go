package toolruns

import (
	"cmp"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func gidMismatch(t *trial) *sighting {
	var s *sighting
	switch {
	case t.endedOn(facts.ToolGIDFamilies):
		s = seen(condition.ToolGID, "%s has an IPv4 GID at one end, and IPv6 or link-local at the other", t.name())
	case t.endedOn(facts.ToolNoGID):
		s = seen(condition.ToolGID, "%s finds no GID at the index that it was given%s", t.name(), t.onDevice())
	case t.missedPeer() && !t.usesCM() && !t.lacksGID() && t.linkLayer() != facts.LinkInfiniBand:
		s = suspectGID(t)
	}
	if s != nil {
		s.Evidence = append(s.Evidence, t.addressLines()...)
	}
	return s
}

// noPathToGID reports a failed step to RTR, at which RoCE looks up the peer's route and MAC address.
func noPathToGID(t *trial) *sighting {
	if t.lacksGID() || gidMismatch(t) != nil {
		return nil
	}
	s := seen(condition.PeerUnresolved, "%s cannot set the path to %s (%s)%s",
		t.name(), t.peer(), cmp.Or(t.cause.Subject, "RTR"), t.errnoText())
	switch gid := gidOf(t.Local); {
	case t.linkLayer() == facts.LinkInfiniBand:
		s.Detail = "On InfiniBand this step also fails on a wrong LID, MTU or port."
	case gid.IsLinkLocalUnicast():
		s.Title += fmt.Sprintf(", from the link-local GID %s", gid.Unmap())
	}
	s.Evidence = t.addressLines()
	s.Confidence = diagnosis.Possible
	return s
}

func suspectGID(t *trial) *sighting {
	if good, index := t.passedWith(facts.OptionGIDIndex); good != nil {
		s := seen(condition.ToolGID, "%s fails with GID index %s and passes with %s",
			t.name(), t.typedValue(facts.OptionGIDIndex), index)
		s.Evidence = []facts.Source{good.Source, good.Result.Source}
		return s
	}
	far, partner := t.Remote, t.partner()
	if far == nil && partner != nil {
		far = partner.Local
	}
	local, remote := gidOf(t.Local), gidOf(far)
	if local.IsValid() && remote.IsValid() && gidKind(local) != gidKind(remote) {
		s := seen(condition.ToolGID, "%s used %s GID (%s) and its peer %s one (%s)",
			t.name(), gidKind(local), local.Unmap(), gidKind(remote), remote.Unmap())
		s.Evidence = []facts.Source{t.Local.Source, far.Source}
		return s
	}
	ours := t.gidEntry()
	if partner != nil && ours != nil && partner.host != t.host {
		theirs := partner.gidEntry()
		if theirs != nil && ours.Type != "" && theirs.Type != "" && ours.Type != theirs.Type {
			s := seen(condition.ToolGID, "The ends of %s use different RoCE versions: index %d is %s, %d is %s",
				t.name(), ours.Index, ours.Type, theirs.Index, theirs.Type)
			s.Evidence = []facts.Source{ours.Source, theirs.Source}
			return s
		}
	}
	if ours != nil && !local.IsValid() {
		local, _ = netip.ParseAddr(ours.Value)
	}
	unroutable := local.IsLinkLocalUnicast() || ours != nil && strings.HasSuffix(ours.Type, "v1")
	if better := t.routableGID(); better != nil && unroutable {
		s := seen(condition.ToolGID, "%s used a link-local or RoCE v1 GID, not the RoCE v2 one at index %d",
			t.name(), better.Index)
		s.Evidence, s.Confidence = []facts.Source{better.Source}, diagnosis.Possible
		return s
	}
	return nil
}

func gidOf(a *facts.ToolAddress) netip.Addr {
	if a == nil {
		return netip.Addr{}
	}
	return a.GID
}

func gidKind(gid netip.Addr) string {
	switch {
	case gid.IsUnspecified():
		return "an empty"
	case gid.Is4In6():
		return "an IPv4"
	case gid.IsLinkLocalUnicast():
		return "a link-local"
	}
	return "an IPv6"
}

// gidEntry returns the row of the port's table that the run used.
func (t *trial) gidEntry() *facts.GID {
	index, err := strconv.Atoi(t.setting(facts.OptionGIDIndex))
	if err != nil {
		return nil
	}
	return t.findGID(func(g facts.GID) bool { return g.Index == index })
}

func (t *trial) routableGID() *facts.GID {
	return t.findGID(func(g facts.GID) bool {
		address, err := netip.ParseAddr(g.Value)
		return err == nil && address.Is4In6() && strings.HasSuffix(g.Type, "v2")
	})
}

func (t *trial) findGID(wanted func(facts.GID) bool) *facts.GID {
	if port := t.port(); port != nil {
		for i := range port.GIDs {
			if wanted(port.GIDs[i]) {
				return &port.GIDs[i]
			}
		}
	}
	return nil
}

// lacksGID reports whether the run addressed an Ethernet port as if it were InfiniBand.
func (t *trial) lacksGID() bool {
	onEthernet := t.linkLayer() == facts.LinkEthernet || t.endedOn(facts.ToolNoLID) && t.cause.Subject == "RoCE"
	if !onEthernet || t.usesCM() || t.setting(facts.OptionGIDIndex) != "" {
		return false
	}
	if gid := gidOf(t.Local); gid.IsValid() {
		return gid.IsUnspecified()
	}
	return t.endedOn(facts.ToolNoLID) || t.Typed && t.Family == facts.Pingpong
}

func needsGID(t *trial) *sighting {
	if !t.lacksGID() || !t.missedPeer() && !t.endedOn(facts.ToolNoLID, facts.ToolPeerLeft) {
		return nil
	}
	s := seen(condition.NeedsGID, "%s ran on an Ethernet port without a GID index", t.name())
	if t.Local != nil {
		s.Evidence = []facts.Source{t.Local.Source}
	}
	return s
}

func needsCM(t *trial) *sighting {
	failed := t.missedPeer() || t.endedOn(facts.ToolModifyQueue, facts.ToolNoLID, facts.ToolPost)
	known := t.Typed || t.Settings[facts.OptionRDMACM] != ""
	if !failed || !known || t.usesCM() || !t.onIWARP() {
		return nil
	}
	return seen(condition.NeedsRDMACM, "%s ran on an iWARP device without rdma_cm", t.name())
}

func fabricsDiffer(t *trial) *sighting {
	if !t.missedPeer() || t.addressLines() == nil || t.Local.QPN == 0 || (t.Local.LID == 0) == (t.Remote.LID == 0) {
		return nil
	}
	s := seen(condition.FabricsDiffer, "%s joined an InfiniBand port (LID %d) to one on Ethernet or not active",
		t.name(), max(t.Local.LID, t.Remote.LID))
	s.Evidence = t.addressLines()
	s.Side = diagnosis.Fabric
	return s
}
