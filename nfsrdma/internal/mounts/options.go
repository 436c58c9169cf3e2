package mounts

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// smallestUsefulSize is the most that the oldest RDMA clients could do, so nobody needs less.
const smallestUsefulSize = 32 << 10

func optionChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		Code: "nfs.small-rsize", Layer: diagnosis.NFS, Severity: diagnosis.Warning, Confidence: diagnosis.Certain, Side: diagnosis.Client,
		Summary: "rsize or wsize is so small that the mount is slow",
		Explanation: "Each READ and WRITE costs a round trip and carries no more than rsize or wsize. " +
			"Below about 4 KiB the data is copied inside the message, and RDMA's direct placement is not used at all.",
		Fix: []string{"Mount again without rsize= and wsize=, so that the largest sizes are agreed"},
		Run: eachRDMAMount(smallSizes),
	}, {
		Code: "nfs.tls-over-rdma", Layer: diagnosis.NFS, Side: diagnosis.Client,
		Summary: "The mount shows xprtsec=tls, but RDMA traffic is not encrypted",
		Explanation: "Linux has RPC with TLS over TCP only. Some kernels accept xprtsec= together with proto=rdma and show it " +
			"among the options, yet make no handshake: the data crosses the network as clear text.",
		Fix: []string{
			"For TLS, replace proto=rdma and port= with proto=tcp, and keep the other options",
			"To encrypt over RDMA, use sec=krb5p, or IPsec or MACsec in the adapter",
		},
		Run: eachRDMAMount(tlsOverRDMA),
	}, {
		Code: "nfs.soft-mount", Layer: diagnosis.NFS, Severity: diagnosis.Info, Confidence: diagnosis.Certain, Side: diagnosis.Client,
		Summary: "The mount is soft, so a passing outage can lose writes",
		Explanation: "A soft mount gives up on a call and returns an error, which programs often miss when it is a write's. " +
			"Over RDMA each timeout also drops the connection, and making a new one takes 5 seconds or more.",
		Fix: []string{"Mount with hard, or at least with timeo=600"},
		Run: eachRDMAMount(softMount),
	}, {
		Code: "nfs.slow-options", Layer: diagnosis.NFS, Severity: diagnosis.Info, Confidence: diagnosis.Certain, Side: diagnosis.Client,
		Summary:     "Mount options take away much of what RDMA gains",
		Explanation: "They may be deliberate. If the mount is slower than expected, try it without them.",
		Run:         eachRDMAMount(slowOptions),
	}, {
		Code: "nfs.nconnect-ignored", Layer: diagnosis.NFS, Severity: diagnosis.Warning, Side: diagnosis.Client,
		Summary: "nconnect was asked for, but the mount has fewer connections",
		Explanation: "Linux 6.1 and older silently ignore nconnect for NFSv4 over RDMA; 6.12 honours it. " +
			"On any kernel the first mount of a server sets the number for those that follow.",
		Fix: []string{"Unmount everything from that server and mount this one first", "If it still has one connection, use a newer kernel or drop the option"},
		Run: eachRDMAMount(nconnectIgnored),
	}, {
		Code: "rpc.mount-tcp-port", Layer: diagnosis.RPC, Severity: diagnosis.Warning, Confidence: diagnosis.Possible, Side: diagnosis.Client,
		Summary:     "An RDMA mount names port 2049, which is the one for TCP",
		Explanation: "Servers listen for RDMA on a port of its own, nearly always 20049, and reject an RDMA connection to 2049.",
		Fix:         []string{"Mount with port=20049", "See the listener's port on the server:  cat /proc/fs/nfsd/portlist"},
		PerHost:     true,
		Run:         tcpPortRequested,
	}}
}

func smallSizes(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Finding {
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
	lead := "Mount again without " + strings.Join(wrong, "= and ") + "=, in /etc/fstab and /etc/nfsmount.conf too"
	return &diagnosis.Finding{
		Title:    fmt.Sprintf("%s %s at a time", name(m), diagnosis.List(small)),
		Evidence: optionEvidence(m),
		Fix: append(
			remountSteps(m, lead, wrong...),
			"If the sizes stay small, the limit is the server's. See it there:  cat /proc/fs/nfsd/max_block_size"),
	}
}

func tlsOverRDMA(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Finding {
	policy := m.Options["xprtsec"]
	if policy != "tls" && policy != "mtls" {
		return nil
	}
	return &diagnosis.Finding{
		Title:    fmt.Sprintf("%s shows xprtsec=%s, but its RDMA traffic is not encrypted", name(m), policy),
		Evidence: optionEvidence(m),
	}
}

func softMount(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Finding {
	if !has(m.Options, "soft") && !has(m.Options, "softerr") || has(m.Options, "ro") {
		return nil
	}
	f := &diagnosis.Finding{Title: name(m) + " is soft, so a passing outage can lose writes", Evidence: optionEvidence(m)}
	const oneReconnect = 50 // in tenths of a second, like timeo
	if timeo, err := strconv.Atoi(m.Options["timeo"]); err == nil && timeo < oneReconnect {
		f.Severity = diagnosis.Warning
		f.Title = fmt.Sprintf("%s is soft with timeo=%d, so one reconnect can lose writes", name(m), timeo)
	}
	return f
}

func slowOptions(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Finding {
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
	return &diagnosis.Finding{Title: "On " + name(m) + ", " + strings.Join(costs, "; "), Evidence: optionEvidence(m)}
}

func nconnectIgnored(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Finding {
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
	return &diagnosis.Finding{
		Title:    fmt.Sprintf("%s asked for nconnect=%d and has %s", name(m), asked, units.Plural(made, "connection")),
		Evidence: optionEvidence(m),
	}
}

func tcpPortRequested(p *diagnosis.Pass) {
	if p.Host.Run != nil {
		return // A live run tries the port instead.
	}
	for _, r := range p.Host.Client.Requests {
		if r.AsksForRDMA() && r.Options["port"] == "2049" &&
			!slices.ContainsFunc(p.Host.Mounts, func(m facts.Mount) bool { return nfstext.Fulfils(&m, &r) }) {
			p.Report(diagnosis.Finding{Evidence: []facts.Source{r.Source}})
		}
	}
}
