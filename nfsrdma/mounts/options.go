package mounts

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// smallestUsefulSize is the most that the oldest RDMA clients could do, so nobody needs less.
const smallestUsefulSize = 32 << 10

func checkSizes(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	var small, wrong []string
	if m.RSize != 0 && m.RSize < smallestUsefulSize {
		small = append(small, "reads only "+units.Bytes(m.RSize)+" (rsize)")
		wrong = append(wrong, "rsize")
	}
	if m.WSize != 0 && m.WSize < smallestUsefulSize && !has(m.Options, "ro") {
		small = append(small, "writes only "+units.Bytes(m.WSize)+" (wsize)")
		wrong = append(wrong, "wsize")
	}
	if small == nil {
		return nil
	}
	names := remountNames(m, wrong...)
	names["small_sizes"] = strings.Join(wrong, "= and ") + "="
	return &diagnosis.Sighting{
		Title:    fmt.Sprintf("%s %s at a time", name(m), diagnosis.List(small)),
		Evidence: optionEvidence(m),
		Names:    names,
	}
}

// tlsPolicy is the value of xprtsec= if that asks for TLS, and else empty.
func tlsPolicy(m *facts.Mount) string {
	if policy := m.Options["xprtsec"]; policy == "tls" || policy == "mtls" {
		return policy
	}
	return ""
}

func checkTLS(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	policy := tlsPolicy(m)
	if policy == "" {
		return nil
	}
	return &diagnosis.Sighting{
		Title:    fmt.Sprintf("%s shows xprtsec=%s, but its RDMA traffic is not encrypted", name(m), policy),
		Evidence: optionEvidence(m),
	}
}

func checkSoft(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	if !has(m.Options, "soft") && !has(m.Options, "softerr") || has(m.Options, "ro") {
		return nil
	}
	f := &diagnosis.Sighting{Evidence: optionEvidence(m)}
	f.Title = name(m) + " is soft, so a passing outage can lose writes"
	const oneReconnect = 50 // in tenths of a second, like timeo
	if timeo, err := strconv.Atoi(m.Options["timeo"]); err == nil && timeo < oneReconnect {
		f.Severity = diagnosis.Warning
		f.Title = fmt.Sprintf("%s is soft with timeo=%d, so one reconnect can lose writes", name(m), timeo)
	}
	return f
}

func checkSlowOptions(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	var costs []string
	switch {
	case has(m.Options, "noac"):
		costs = append(costs, "noac caches no attributes and makes each write wait for the server")
	case has(m.Options, "sync"):
		costs = append(costs, "sync makes each write wait for the server's disk")
	}
	if m.Options["lookupcache"] == "none" {
		costs = append(costs, "lookupcache=none asks the server about every name")
	}
	if sec := m.Options["sec"]; sec == "krb5i" || sec == "krb5p" {
		costs = append(costs, "sec="+sec+" passes all data through the CPU, with no direct placement")
	}
	if costs == nil {
		return nil
	}
	return &diagnosis.Sighting{Title: "On " + name(m) + ", " + strings.Join(costs, "; "), Evidence: optionEvidence(m)}
}

func checkNconnect(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	asked, _ := strconv.Atoi(m.Requested["nconnect"])
	shown, _ := strconv.Atoi(m.Options["nconnect"])
	asked, made := max(asked, shown), max(shown, 1)
	// The statistics of operations follow the last connection, so a paste that has them is not cut short.
	if _, whole := m.Counters["READ.ops"]; whole && len(m.Transports) > 0 {
		made = len(m.Transports)
	} else if !has(m.Options, "namlen") {
		return nil // These are not the kernel's own options.
	}
	if made >= asked {
		return nil
	}
	return &diagnosis.Sighting{
		Title:    fmt.Sprintf("%s asked for nconnect=%d and has %s", name(m), asked, units.Plural(made, "connection")),
		Evidence: optionEvidence(m),
	}
}

func checkRequestedPorts(p *diagnosis.Pass) {
	if p.Host.Run != nil {
		return // A live run tries the port instead.
	}
	for _, r := range p.Host.Client.Requests {
		if r.AsksForRDMA() && r.Options["port"] == "2049" &&
			!slices.ContainsFunc(p.Host.Mounts, func(m facts.Mount) bool { return nfstext.Fulfils(&m, &r) }) {
			p.Report(diagnosis.Sighting{
				Title: "An RDMA mount names port 2049, which is the one for TCP", Evidence: []facts.Source{r.Source},
				Confidence: diagnosis.Possible, Side: diagnosis.Client,
			})
		}
	}
}
