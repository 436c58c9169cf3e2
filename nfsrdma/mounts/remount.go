package mounts

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

var (
	// replacedOptions choose the version and the transport, which the command spells out itself.
	// Linux has TLS over TCP only.
	replacedOptions = []string{
		"vers", "nfsvers", "minorversion", "v3", "v4", "v4.0", "v4.1", "v4.2", "proto", "rdma", "tcp", "udp", "port", "xprtsec",
	}
	// derivedOptions are worked out at each mount, and may differ on the RDMA network.
	derivedOptions = []string{
		"addr", "clientaddr", "mountaddr", "mountvers", "mountport", "mountproto", "namlen", "seclabel",
	}
	// impliedOptions hold without being named.
	impliedOptions = []string{"defaults", "rw", "relatime", "local_lock=none"}
	// alternatives are the flags that exclude each other, other than X and noX.
	alternatives = [][]string{{"ro", "rw"}, {"hard", "soft", "softerr"}, {"sync", "async"}, {"bg", "fg"}}
)

// remountNames fills the steps that mount m afresh over RDMA, with all its options but those in without.
func remountNames(m *facts.Mount, without ...string) diagnosis.Names {
	server, address := cmp.Or(m.Server, "SERVER"), m.Address
	if m.RequestedServer != "" {
		server = m.RequestedServer
		address, _ = netip.ParseAddr(cmp.Or(m.Requested["addr"], server))
	}
	names := diagnosis.Names{
		"options": strings.Join(slices.Concat(transportOptions(m, address), keptOptions(m, without)), ","),
		"source":  nfstext.Source(server, cmp.Or(m.Export, "/EXPORT")),
	}
	if overTCP(m) {
		names["xprtsec"] = tlsPolicy(m)
	}
	if mayHideFlags(m) {
		names["flags_hidden"] = true
	}
	return names
}

// mayHideFlags is true of options that come from mountstats, which leaves out the flags of the mount point.
func mayHideFlags(m *facts.Mount) bool {
	shown := func(flag string) bool { return has(m.Options, flag) }
	return m.Options == nil || strings.HasPrefix(m.Source.Text, "opts:") &&
		!slices.ContainsFunc([]string{"nosuid", "nodev", "noexec", "relatime"}, shown)
}

func transportOptions(m *facts.Mount, server netip.Addr) []string {
	var options []string
	if m.Version != "" {
		options = append(options, "vers="+m.Version)
	}
	protocol := "rdma"
	if server.Is6() || nfstext.Protocol(m.Requested) == "rdma6" {
		protocol = "rdma6"
	}
	return append(options, "proto="+protocol, fmt.Sprint("port=", nfstext.RDMAPortOf(m)))
}

// keptOptions are those in effect, and those that were asked for and that the kernel does not show.
func keptOptions(m *facts.Mount, without []string) []string {
	options := map[string]string{}
	maps.Copy(options, m.Options)
	for _, option := range derivedOptions {
		delete(options, option)
	}
	if strings.HasPrefix(m.Protocol, "udp") {
		// UDP's defaults would give up on an RDMA call after a second.
		delete(options, "timeo")
		delete(options, "retrans")
	}
	// A request with addr= has been through mount.nfs, which adds derived options of its own.
	completed := has(m.Requested, "addr")
	for option, value := range m.Requested {
		derived := completed && slices.Contains(derivedOptions, option)
		if !derived && !has(options, option) && !contradicts(m.Options, option) {
			options[option] = value
		}
	}

	var kept []string
	for _, option := range slices.Sorted(maps.Keys(options)) {
		text := strings.TrimSuffix(option+"="+options[option], "=")
		switch {
		case slices.Contains(replacedOptions, option), slices.Contains(without, option):
		case slices.Contains(impliedOptions, text):
		case slices.Contains([]string{"user", "users", "owner", "group"}, option):
			kept = slices.Insert(kept, 0, text) // These imply flags, which only a later option overrides.
		default:
			kept = append(kept, text)
		}
	}
	return kept
}

func contradicts(inEffect map[string]string, flag string) bool {
	opposite, negative := strings.CutPrefix(flag, "no")
	if !negative {
		opposite = "no" + flag
	}
	for _, flags := range alternatives {
		if slices.Contains(flags, flag) {
			return slices.ContainsFunc(flags, func(other string) bool { return other != flag && has(inEffect, other) })
		}
	}
	return has(inEffect, opposite)
}
