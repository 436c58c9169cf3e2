package checks

import (
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// What should rule RDMA out, and did not stop a test, remains as a suspicion.
var (
	unlessConnects = diagnosis.Weight{RuledOutBy: diagnosis.Connecting, Lingers: true}
	// unlessReads is for what a probe can pass and the kernel's mount cannot.
	unlessReads = diagnosis.Weight{RuledOutBy: diagnosis.Reading, Lingers: true}
)

// reportRDMAOnly reports what breaks only RDMA, and so is just a warning for a mount over TCP.
func reportRDMAOnly(p *diagnosis.Pass, f diagnosis.Sighting) {
	if overTCP(p) && f.Severity != diagnosis.Info {
		f.Severity = diagnosis.Warning
	}
	p.Report(f)
}

// reportUnreachable reports the lack of a device or a route. An RDMA mount that a container was given uses
// those of the host, which cannot be seen from inside: it gets the variant for containers.
func reportUnreachable(p *diagnosis.Pass, f diagnosis.Sighting, containerVariant *diagnosis.Condition) {
	switch {
	case !handedOver(p):
		reportRDMAOnly(p, f)
	case p.Proven(diagnosis.Reading) || !sentTraffic(p.Host):
		p.Skip("the mount was made outside this container, and uses the host's devices and routes " +
			"(run this on the host)")
	default:
		f.Title = "The mount was made outside this container, whose own network does not reach the server over RDMA"
		f.Condition, f.Suspicion = containerVariant, true
		p.Report(f)
	}
}

// portNames points a fix's commands at a port.
func portNames(port topology.Port) diagnosis.Names {
	names := diagnosis.Names{"interface": port.Interface, "fabric": port.Fabric()}
	// The output of perfquery names only a LID.
	if port.Number != 0 && !strings.Contains(port.Device.Name, " ") {
		names["device"], names["port"] = port.Device.Name, port.Number
	}
	return names
}

// mark gives a name a value if the fact holds, for the steps that depend on it.
func mark(names diagnosis.Names, name string, holds bool) {
	if holds {
		names[name] = true
	}
}

// listIs writes "a is" or "a and b are".
func listIs(items []string) string {
	if len(items) == 1 {
		return items[0] + " is"
	}
	return diagnosis.ShortList(items) + " are"
}

func gigabits(rate float64) string { return fmt.Sprintf("%g Gb/s", rate) }

func evidence(sources ...facts.Source) []facts.Source { return sources }
