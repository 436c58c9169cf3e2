package server

import (
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// coverage says whether an export's clients include an address.
type coverage int

const (
	notCovered coverage = iota
	// perhapsCovered is for a name, a wildcard or a netgroup, which only mountd can resolve.
	perhapsCovered
	covered
)

// access tells which exports cover an address.
type access struct {
	// networks has each of the exports' clients that is an address or a network, and names has the others.
	networks map[string]netip.Prefix
	names    []string
	// allNetworks is the values of networks, which a slice gives much faster.
	allNetworks []netip.Prefix
	answers     map[netip.Addr][]string
}

func newAccess(s *facts.Server) access {
	a := access{networks: map[string]netip.Prefix{}, answers: map[netip.Addr][]string{}}
	known := map[string]bool{}
	for _, e := range s.Exports {
		if known[e.Clients] {
			continue
		}
		known[e.Clients] = true
		if network, ok := parseNetwork(e.Clients); ok {
			a.networks[e.Clients] = network
			a.allNetworks = append(a.allNetworks, network)
		} else {
			a.names = append(a.names, e.Clients)
		}
	}
	for _, answer := range inspection(s).MountdAnswers {
		a.answers[answer.Address] = answer.Clients
	}
	return a
}

// parseNetwork reads an address, with or without a length or a dotted mask.
func parseNetwork(clients string) (netip.Prefix, bool) {
	host, mask, hasMask := strings.Cut(clients, "/")
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	if err != nil {
		return netip.Prefix{}, false
	}
	length := address.BitLen()
	if dotted, notDotted := netip.ParseAddr(mask); notDotted == nil {
		length, _ = net.IPMask(dotted.AsSlice()).Size()
	} else if hasMask {
		length, err = strconv.Atoi(mask)
	}
	return netip.PrefixFrom(address, length), err == nil
}

// coverage takes an export's clients, and an address that need not be known.
func (a access) coverage(clients string, address netip.Addr) coverage {
	address = address.WithZone("").Unmap()
	network, isNetwork := a.networks[clients]
	answer, answered := a.answers[address]
	switch {
	case clients == "*", isNetwork && network.Contains(address), slices.Contains(answer, clients):
		return covered
	case address.IsValid() && (isNetwork || answered && !strings.HasPrefix(clients, "gss/")):
		return notCovered
	}
	return perhapsCovered
}

func (a access) mayCoverAny(address netip.Addr) bool {
	bare := address.WithZone("").Unmap()
	return slices.ContainsFunc(a.allNetworks, func(network netip.Prefix) bool { return network.Contains(bare) }) ||
		slices.ContainsFunc(a.names, func(name string) bool { return a.coverage(name, address) != notCovered })
}

// mayCover leaves out the exports that surely do not cover the address.
func (a access) mayCover(exports []facts.Export, address netip.Addr) []facts.Export {
	return slices.DeleteFunc(slices.Clone(exports), func(e facts.Export) bool {
		return a.coverage(e.Clients, address) == notCovered
	})
}

// optionValue returns the value of the last "name=value" among an export's options.
func optionValue(e facts.Export, name string) string {
	for _, option := range slices.Backward(e.Options) {
		if value, ok := strings.CutPrefix(option, name+"="); ok {
			return value
		}
	}
	return ""
}

// allWantTLS reports whether there are exports, and each refuses a connection without TLS.
func allWantTLS(exports []facts.Export) bool {
	return len(exports) > 0 && !slices.ContainsFunc(exports, func(e facts.Export) bool {
		modes := optionValue(e, "xprtsec")
		return modes == "" || slices.Contains(strings.Split(modes, ":"), "none")
	})
}

// flag is an export option that is off unless it is given, with the word that switches it off again.
type flag struct{ on, off string }

var (
	writable = flag{"rw", "ro"}
	// mainFlags are those that decide what a client may do.
	mainFlags = []flag{
		writable, {"no_root_squash", "root_squash"}, {"all_squash", "no_all_squash"}, {"insecure", "secure"},
		{"async", "sync"}, {"crossmnt", "nocrossmnt"},
	}
)

func (f flag) isSet(e facts.Export) bool {
	for _, option := range slices.Backward(e.Options) {
		if option == f.on || option == f.off {
			return option == f.on
		}
	}
	return false
}

// mainOptions gives an export's options in one form, whether or not the defaults are spelled out.
func mainOptions(e facts.Export) string {
	var words []string
	if !writable.isSet(e) {
		words = append(words, writable.off)
	}
	for _, f := range mainFlags {
		if f.isSet(e) {
			words = append(words, f.on)
		}
	}
	if flavours := optionValue(e, "sec"); flavours != "" && flavours != "sys" {
		words = append(words, "sec="+flavours)
	}
	if modes := optionValue(e, "xprtsec"); modes != "" && modes != "none:tls:mtls" {
		words = append(words, "xprtsec="+modes)
	}
	if id := optionValue(e, "fsid"); id == "0" || id == "root" {
		words = append(words, "fsid=0")
	}
	return strings.Join(words, ",")
}
