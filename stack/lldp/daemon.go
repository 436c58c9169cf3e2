package lldp

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// askDaemon goes through lldpcli, since the daemon's socket speaks in the structures of its own build.
func askDaemon(ctx context.Context, iface string) (Neighbour, bool) {
	command := exec.CommandContext(ctx, "lldpcli", "-f", "json0", "show", "neighbors", "details")
	command.WaitDelay = 100 * time.Millisecond
	listing, err := command.Output()
	if err != nil {
		return Neighbour{}, false
	}
	return parseListing(listing, iface)
}

// element is a tag of lldpcli's json0 format, in which each is a list, however often it occurs.
type element []struct {
	Type, Value, OUI, Subtype string
	Enabled                   bool
}

func (e element) value() string {
	if len(e) == 0 {
		return ""
	}
	return tidy(e[0].Value)
}

type listedNeighbour struct {
	Name    string
	Chassis []struct{ ID, Name, Capability element }
	Port    []struct{ ID, Descr, MFS element }
	Unknown []struct {
		TLVs element `json:"unknown-tlv"`
	} `json:"unknown-tlvs"`
}

func parseListing(listing []byte, iface string) (Neighbour, bool) {
	var all struct {
		LLDP []struct{ Interface []listedNeighbour }
	}
	if json.Unmarshal(listing, &all) != nil || len(all.LLDP) == 0 {
		return Neighbour{}, false
	}
	for _, listed := range all.LLDP[0].Interface {
		if listed.Name == iface && len(listed.Chassis) > 0 && len(listed.Port) > 0 && !listed.isHost() {
			return listed.neighbour(), true
		}
	}
	return Neighbour{}, false
}

func (l *listedNeighbour) isHost() bool {
	var enabled []string
	for _, capability := range l.Chassis[0].Capability {
		if capability.Enabled {
			enabled = append(enabled, capability.Type)
		}
	}
	return enabled != nil && !slices.Contains(enabled, "Bridge") && !slices.Contains(enabled, "Router")
}

func (l *listedNeighbour) neighbour() Neighbour {
	chassis, port := l.Chassis[0], l.Port[0]
	n := Neighbour{Name: chassis.Name.value(), Chassis: chassis.ID.value(), Origin: "lldpd"}
	n.Port = portName(port.ID.value(), len(port.ID) > 0 && port.ID[0].Type == "mac", port.Descr.value())
	n.MaxFrame, _ = strconv.Atoi(port.MFS.value()) // It may be absent.
	// lldpd does not know PFC's TLV, and lists its bytes.
	for _, group := range l.Unknown {
		for _, tlv := range group.TLVs {
			if subtype, err := strconv.ParseUint(tlv.Subtype, 10, 8); err == nil {
				n.takeOrganisations(slices.Concat(listedBytes(tlv.OUI), []byte{byte(subtype)}, listedBytes(tlv.Value)))
			}
		}
	}
	return n
}

// listedBytes reads "00,80,C2", as far as it is well-formed.
func listedBytes(text string) []byte {
	decoded, _ := hex.DecodeString(strings.ReplaceAll(text, ",", ""))
	return decoded
}
