package neighbour

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/vishvananda/netlink"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	// The kernel gives up after as many requests, as far apart.
	tries    = 3
	interval = time.Second
	// afterAnswer is how long a second host has to answer too.
	afterAnswer = 300 * time.Millisecond
	// enoughAnswers bounds what a flood can add.
	enoughAnswers = 8
)

// link asks for addresses on one interface.
type link interface {
	// request asks one host, or all if that is nil.
	request(wanted netip.Addr, host net.HardwareAddr) error
	// nextAnswer returns an address, and the hardware address that was given for it, if any.
	nextAnswer() (netip.Addr, net.HardwareAddr, error)
	SetReadDeadline(time.Time) error
	Close() error
}

// Ask reads this host's entry for the path's next hop, and then asks the link. It takes three seconds if nobody
// answers. It returns nil for a path that has no next hop.
func Ask(ctx context.Context, path *facts.Path, server netip.Addr, audience Audience) *facts.NextHop {
	if !path.LeavesByInterface() {
		return nil
	}
	device, err := netlink.LinkByName(path.Interfaces[0])
	if err != nil {
		return nil
	}
	address := cmp.Or(path.Gateway, server).Unmap().WithZone("")
	own := path.SourceAddress.WithZone("")
	hop := &facts.NextHop{Neighbour: entryFor(device.Attrs(), address)}
	l, err := open(device.Attrs(), own, address)
	if err == nil {
		defer l.Close()
		defer context.AfterFunc(ctx, func() { _ = l.Close() })()
		err = collect(l, hop, own, audience)
	}
	switch {
	case err == nil || len(hop.Answers) > 0:
	case errors.Is(err, os.ErrPermission):
		hop.NotAsked = "that takes root"
	default:
		hop.NotAsked = cmp.Or(ctx.Err(), err).Error()
	}
	hop.Rivals = slices.DeleteFunc(hop.Rivals, isOwn)
	return hop
}

// collect asks for the next hop and for this host's own address, until the next hop has answered.
func collect(l link, hop *facts.NextHop, own netip.Addr, audience Audience) error {
	stored, _ := net.ParseMAC(hop.HardwareAddress) // It is nil for no entry.
	for try := 1; try <= tries && len(hop.Answers) == 0; try++ {
		asked := stored
		if try == tries || audience == AllHosts || hop.Static() {
			asked = nil
		}
		err := errors.Join(l.request(hop.Address, asked), l.request(own, nil),
			l.SetReadDeadline(time.Now().Add(interval)))
		for err == nil {
			var address netip.Addr
			var hardware net.HardwareAddr
			switch address, hardware, err = l.nextAnswer(); {
			case err != nil:
			case hardware == nil && (asked == nil || address != hop.Address):
			case address == own:
				hop.Rivals = add(hop.Rivals, hardware)
			case address == hop.Address:
				if len(hop.Answers) == 0 {
					err = l.SetReadDeadline(time.Now().Add(afterAnswer))
				}
				if hardware == nil { // With IPv6, a host that is asked directly need not name itself.
					hardware = asked
				}
				hop.Answers = add(hop.Answers, hardware)
			}
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
	}
	// A switch that answers for every address is no rival.
	hop.Rivals = slices.DeleteFunc(hop.Rivals, func(rival string) bool { return slices.Contains(hop.Answers, rival) })
	return nil
}

func add(list []string, hardware net.HardwareAddr) []string {
	if len(list) == enoughAnswers || slices.Contains(list, hardware.String()) {
		return list
	}
	return append(list, hardware.String())
}

// isOwn recognises this host's interfaces, any of which may answer for another on the same network.
func isOwn(hardware string) bool {
	interfaces, _ := net.Interfaces() // Without them an answer counts as another host's.
	return slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.HardwareAddr.String() == hardware })
}

var stateNames = map[int]string{
	netlink.NUD_INCOMPLETE: "INCOMPLETE", netlink.NUD_REACHABLE: "REACHABLE", netlink.NUD_STALE: "STALE",
	netlink.NUD_DELAY: "DELAY", netlink.NUD_PROBE: "PROBE", netlink.NUD_FAILED: "FAILED",
	netlink.NUD_NOARP: "NOARP", netlink.NUD_PERMANENT: "PERMANENT",
}

func entryFor(device *netlink.LinkAttrs, address netip.Addr) facts.Neighbour {
	entry := facts.Neighbour{Address: address, Interface: device.Name}
	all, _ := netlink.NeighList(device.Index, netlink.FAMILY_ALL) // What an interrupted list holds is true too.
	for _, n := range all {
		if !n.IP.Equal(address.AsSlice()) {
			continue
		}
		entry.HardwareAddress, entry.State = n.HardwareAddr.String(), stateNames[n.State]
		words := []string{fmt.Sprintf("%v dev %s", address, device.Name)}
		if entry.HardwareAddress != "" {
			words = append(words, "lladdr "+entry.HardwareAddress)
		}
		entry.Source = facts.Source{Name: "ip neigh", Text: strings.Join(append(words, entry.State), " ")}
	}
	return entry
}
