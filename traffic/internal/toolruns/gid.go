package toolruns

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var gidMismatch = diagnosis.Check{
	For: condition.ToolGID,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		var f *diagnosis.Sighting
		switch {
		case t.endedOn(facts.ToolGIDFamilies):
			f = titled("%s has an IPv4 GID at one end and an IPv6 or link-local GID at the other", t.name())
		case t.endedOn(facts.ToolNoGID):
			f = titled("%s finds no GID at the index that it was given%s", t.name(), t.onDevice())
		case (t.unacknowledged() || t.endedOn(facts.ToolSetPath)) && !t.usesCM() && !t.lacksGID() && t.linkLayer() != facts.LinkInfiniBand:
			f = suspectGID(t)
		}
		if f != nil {
			f.Evidence = append(t.addressLines(), f.Evidence...)
			f.Fix = t.gidSteps()
		}
		return f
	}),
}

func suspectGID(t *trial) *diagnosis.Sighting {
	if twin, index := t.passedWith(facts.OptionGIDIndex); twin != nil {
		f := titled("%s fails with GID index %s and passes with %s", t.name(), t.typedValue(facts.OptionGIDIndex), index)
		f.Evidence = []facts.Source{twin.Source, twin.Result.Source}
		return f
	}
	far, partner := t.Remote, t.partner()
	if far == nil && partner != nil {
		far = partner.Local
	}
	local, remote := gidOf(t.Local), gidOf(far)
	if local.IsValid() && remote.IsValid() && gidKind(local) != gidKind(remote) {
		f := titled("%s used %s GID (%s) and its peer %s one (%s)", t.name(), gidKind(local), local.Unmap(), gidKind(remote), remote.Unmap())
		f.Evidence = []facts.Source{t.Local.Source, far.Source}
		return f
	}
	ours := t.gidEntry()
	if partner != nil && ours != nil && partner.host != t.host {
		if theirs := partner.gidEntry(); theirs != nil && ours.Type != "" && theirs.Type != "" && ours.Type != theirs.Type {
			f := titled("The ends of %s use different RoCE versions: %s", t.name(), versions(ours, theirs))
			f.Evidence = []facts.Source{ours.Source, theirs.Source}
			return f
		}
	}
	if ours != nil && !local.IsValid() {
		local, _ = netip.ParseAddr(ours.Value)
	}
	if better := t.routableGID(); better != nil && (local.IsLinkLocalUnicast() || ours != nil && strings.HasSuffix(ours.Type, "v1")) {
		f := titled("%s used a link-local or RoCE v1 GID, while index %d is RoCE v2 with the interface's IP address", t.name(), better.Index)
		f.Evidence, f.Confidence = []facts.Source{better.Source}, diagnosis.Possible
		return f
	}
	return nil
}

func versions(a, b *facts.GID) string {
	if a.Type > b.Type { // both ends then report the same words
		a, b = b, a
	}
	return fmt.Sprintf("index %d is %s, index %d is %s", a.Index, a.Type, b.Index, b.Type)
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
	if t.linkLayer() != facts.LinkEthernet && !t.toldOfRoCE() || t.usesCM() || t.setting(facts.OptionGIDIndex) != "" {
		return false
	}
	if gid := gidOf(t.Local); gid.IsValid() {
		return gid.IsUnspecified()
	}
	return t.endedOn(facts.ToolNoLID) || t.Typed && t.Family == facts.Pingpong
}

func (t *trial) toldOfRoCE() bool { return t.endedOn(facts.ToolNoLID) && t.cause.Subject == "RoCE" }

var needsGID = diagnosis.Check{
	For: condition.NeedsGID,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		if !t.lacksGID() || !t.unacknowledged() && !t.endedOn(facts.ToolSetPath, facts.ToolNoLID, facts.ToolPeerLeft) {
			return nil
		}
		f := titled("%s ran on an Ethernet port without a GID index", t.name())
		f.Fix = t.gidSteps()
		if t.Local != nil {
			f.Evidence = []facts.Source{t.Local.Source}
		}
		return f
	}),
}
