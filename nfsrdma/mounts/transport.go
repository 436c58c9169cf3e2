package mounts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// fewOfEachKind is eachMount for a judge that compares a mount with all the others. Of thousands that
// are alike in transport and request, it judges only as many as can be reported.
func fewOfEachKind(judge mountCheck) func(*diagnosis.Pass) {
	type kind struct {
		server, protocol, version, askedProtocol string
		port                                     int
		requested                                bool
	}
	return func(p *diagnosis.Pass) {
		seen := map[kind]int{}
		eachMount(func(p *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
			k := kind{serverOf(m), m.Protocol, m.Version, nfstext.Protocol(m.Requested), m.Port, m.Requested != nil}
			seen[k]++
			if seen[k] > mostFindings+1 {
				return nil
			}
			return judge(p, m)
		})(p)
	}
}

func overTCP(m *facts.Mount) bool {
	return strings.HasPrefix(m.Protocol, "tcp") || strings.HasPrefix(m.Protocol, "udp")
}

// choseTCP reports whether TCP was asked for by name.
func choseTCP(m *facts.Mount) bool { return strings.HasPrefix(nfstext.Protocol(m.Requested), "tcp") }

// meantForRDMA also counts the port, which outlives the rest of the request on some kernels.
func meantForRDMA(m *facts.Mount) bool { return m.AskedForRDMA() || m.Port == nfstext.RDMAPort }

// shouldUseRDMA is false for a TCP mount that nobody asked about, such as a home directory beside RDMA mounts.
func shouldUseRDMA(p *diagnosis.Pass, m *facts.Mount) bool {
	if p.Target != nil || meantForRDMA(m) {
		return true
	}
	return p.Host.Run == nil && !choseTCP(m) && p.Host.Server == nil && !usesRDMA(p.Host)
}

func usesRDMA(host *facts.Host) bool {
	for i := range host.Mounts {
		if m := &host.Mounts[i]; m.OverRDMA() || meantForRDMA(m) {
			return true
		}
	}
	return false
}

// sameConnection goes by the socket's local port where mountstats was seen.
func sameConnection(a, b *facts.Mount) bool {
	if a.MountPoint == b.MountPoint || a.Protocol != b.Protocol || a.Version != b.Version ||
		!strings.HasPrefix(a.Version, "4") {
		return false
	}
	if a.Address.IsValid() && a.Address == b.Address {
		return true
	}
	if len(a.Transports) == 0 || len(b.Transports) == 0 {
		return a.Server != "" && a.Server == b.Server
	}
	x, y := a.Transports[0].Counters, b.Transports[0].Counters
	return x["port"] != 0 && x["port"] == y["port"] && x["sends"] == y["sends"] && x["req_u"] == y["req_u"]
}

// sharers returns the other mounts on m's connection, and how many of them came before it.
func sharers(host *facts.Host, m *facts.Mount) (others []*facts.Mount, earlier int) {
	passed := false
	for i := range host.Mounts {
		other := &host.Mounts[i]
		passed = passed || other.MountPoint == m.MountPoint
		if sameConnection(m, other) {
			others = append(others, other)
			if !passed {
				earlier++
			}
		}
	}
	return others, earlier
}

func checkTransport(p *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	if m.OverRDMA() {
		p.Vouch("%s", describe(m))
	}
	if !overTCP(m) || p.Target == nil && topology.PlainTCPClient(p.Host) {
		return nil // The note on the missing adapter speaks of them all.
	}
	if !shouldUseRDMA(p, m) {
		return &diagnosis.Sighting{
			Title:    "NFS mounts of " + serverOf(m) + " run over TCP",
			Severity: diagnosis.Info, Evidence: []facts.Source{m.Source},
		}
	}
	others, earlier := sharers(p.Host, m)
	mayHaveWantedRDMA := func(other *facts.Mount) bool { return other.Requested == nil || meantForRDMA(other) }
	var f *diagnosis.Sighting
	switch {
	case len(others) > 0 && (meantForRDMA(m) || m.Requested == nil && earlier > 0):
		f = onSharedTCP(m, others[0])
	case p.Target == nil && slices.ContainsFunc(others, mayHaveWantedRDMA):
		return nil // The finding about the other mount covers the whole connection.
	default:
		f = onOwnTCP(m)
	}

	if usesLayouts(m) {
		f.Title += "; with pNFS, its data may take another way"
		f.Severity, f.Confidence = diagnosis.Warning, diagnosis.Possible
	}
	f.Names = remountNames(m)
	var points []string
	for _, other := range others[:min(len(others), mostFindings)] {
		points = append(points, other.MountPoint)
	}
	f.Names["other_mounts"] = points
	if more := len(others) - len(points); more > 0 {
		f.Names["holders"] = fmt.Sprintf("these and the %d other mounts on", more)
	}
	return f
}

func onSharedTCP(m, first *facts.Mount) *diagnosis.Sighting {
	f := &diagnosis.Sighting{
		Condition: condition.SharesTCP,
		Title:     fmt.Sprintf("%s runs over TCP, on the connection of %s", name(m), name(first)),
		Evidence:  append(optionEvidence(m), first.Source),
	}
	if len(m.Transports) > 0 {
		f.Evidence = append(f.Evidence, m.Transports[0].Source)
	}
	if m.AskedForRDMA() {
		f.Title = fmt.Sprintf("%s asked for RDMA but runs over TCP, on the connection of %s", name(m), name(first))
		f.Severity, f.Confidence = diagnosis.Fault, diagnosis.Certain
	}
	return f
}

func onOwnTCP(m *facts.Mount) *diagnosis.Sighting {
	protocol := strings.ToUpper(strings.TrimSuffix(m.Protocol, "6"))
	f := &diagnosis.Sighting{Evidence: optionEvidence(m)}
	f.Title = fmt.Sprintf("%s runs over %s, not RDMA", name(m), protocol)
	if m.AskedForRDMA() {
		f.Title, f.Severity = fmt.Sprintf("%s should use RDMA but runs over %s", name(m), protocol), diagnosis.Fault
		f.Detail = "Either it was mounted with other options than these, or it shares the TCP connection of an " +
			"NFSv4 mount that cannot be seen from here, such as a container's."
	}
	return f
}

func describe(m *facts.Mount) string {
	text := "NFS over RDMA"
	if m.Version != "" {
		text = "NFSv" + m.Version + " over RDMA"
	}
	if usesLayouts(m) {
		text += " to the pNFS metadata server"
	}
	if m.RSize != 0 {
		text += ", rsize " + units.Exact(m.RSize)
	}
	return text
}

func checkTCPRequest(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	if !choseTCP(m) {
		return nil
	}
	return &diagnosis.Sighting{Title: name(m) + " asked for TCP but runs over RDMA", Evidence: optionEvidence(m)}
}

// checkNewMount looks at what would become of a mount of a server that was named.
func checkNewMount(p *diagnosis.Pass) {
	if p.Target == nil || p.Target.Mount != nil || !p.Target.Address.IsValid() {
		return
	}
	for i := range p.Host.Mounts {
		if m := &p.Host.Mounts[i]; overTCP(m) && m.Address == p.Target.Address && strings.HasPrefix(m.Version, "4") {
			p.Report(diagnosis.Sighting{
				Title: fmt.Sprintf("A new NFSv%s mount of %s would share the TCP connection of %s",
					m.Version, m.Address, name(m)),
				Severity: diagnosis.Info, Evidence: []facts.Source{m.Source},
			})
			return
		}
	}
}

func checkMountHelper(p *diagnosis.Pass) {
	if installed := p.Host.Client.MountHelper; installed == nil || *installed {
		return
	}
	if contained := p.Host.System.Container; contained != nil && *contained {
		return // A container's volumes are mounted by its host.
	}
	unmounted := p.Target != nil && p.Target.Mount == nil && p.Target.Export != ""
	if unmounted || len(p.Host.Client.Requests) > 0 && len(p.Host.Mounts) == 0 {
		p.Report(diagnosis.Sighting{Evidence: []facts.Source{{Name: "/sbin/mount.nfs", Text: "no such file"}}})
	}
}
