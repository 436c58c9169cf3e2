package checks

import (
	"cmp"
	"fmt"
	"strings"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/internal/words"
)

var wrongPort = diagnosis.Check{
	For: condition.ToolWrongDevice, Weight: diagnosis.Weight{Confidence: diagnosis.Certain}, PerHost: true,
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		t := r.asked()
		if f, never := t.neverConnected(); never && f.Stage == facts.StageSelect {
			p.Report(diagnosis.Sighting{
				Title: fmt.Sprintf("No port to test on %s: %s", r.name(f.side), f.Message), Side: f.side,
				Explanation: "Without the connection manager each end needs one active InfiniBand or RoCE port, and none is ever guessed.",
				Fix:         []string{"List that host's ports:  rdma link", "Name one there with --device and --port."},
			})
			return
		}
		for _, side := range bothSides {
			end := t.end(side)
			used := facts.PortChoice{Device: end.Endpoint.Device, Port: end.Endpoint.Port, GIDIndex: end.Endpoint.GIDIndex}
			switch {
			case !t.NoCM && differ(end.Wanted, used):
				p.Report(diagnosis.Sighting{Side: side, Title: fmt.Sprintf("On %s, %s was asked for, but the route selects %s, which was tested",
					r.name(side), describeChoice(end.Wanted), describeChoice(used))})
			case t.NoCM && differ(end.Route, used):
				p.Report(diagnosis.Sighting{
					Side: side, Severity: diagnosis.Warning, Fix: []string{"To test the path that NFS takes:  " + r.again()},
					Title: fmt.Sprintf("On %s, %s was tested, but the route uses %s", r.name(side), words.Port(end.Endpoint), describeChoice(end.Route)),
				})
			}
		}
	}),
}

// differ compares the parts that both choices have.
func differ(a, b facts.PortChoice) bool {
	return a.Device != "" && b.Device != "" && a.Device != b.Device ||
		a.Port != 0 && b.Port != 0 && a.Port != b.Port ||
		a.GIDIndex != nil && b.GIDIndex != nil && *a.GIDIndex != *b.GIDIndex
}

func describeChoice(c facts.PortChoice) string {
	text := c.Device
	if c.Port != 0 {
		text += fmt.Sprint(" port ", c.Port)
	}
	if c.GIDIndex != nil {
		text += fmt.Sprint(" GID index ", *c.GIDIndex)
	}
	return strings.TrimSpace(text)
}

const raiseMemlock = "Run the test as root, or raise the limit (memlock in limits.conf, LimitMEMLOCK in a unit):  ulimit -l unlimited"

var setupFailed = diagnosis.Check{
	For: condition.OpenFailed, Weight: diagnosis.Weight{Confidence: diagnosis.Certain}, PerHost: true,
	Run: eachRun(func(p *diagnosis.Pass, r run) {
		f, never := r.asked().neverConnected()
		if !never || !f.local() || f.Stage == facts.StageSelect {
			return
		}
		finding := diagnosis.Sighting{
			Title: fmt.Sprintf("RDMA cannot be set up on %s: %s", r.name(f.side), f.Message),
			Side:  f.side, Severity: unlessMountsWork(p), Evidence: r.evidence(),
		}
		limited := r.asked().end(f.side).Memlock != nil
		switch {
		case limited && (f.Errno == int(syscall.ENOMEM) || f.Stage == facts.StageRegister):
			finding.Fix = []string{raiseMemlock}
		case r.fallback().carried():
			finding.Explanation = "The test works without the connection manager, so the device and the fabric are sound. " +
				"Programs reach the connection manager through /dev/infiniband/rdma_cm, which the kernel's NFS does not need."
			finding.Fix = []string{"On that host, load its module:  modprobe rdma_ucm"}
		}
		p.Report(finding)
	}),
}

var memlock = diagnosis.Check{
	For: condition.VerbsMemlock, Weight: diagnosis.Weight{Confidence: diagnosis.Likely}, PerHost: true,
	Run: eachTest(func(p *diagnosis.Pass, r run, t test) {
		for _, side := range bothSides {
			end := t.end(side)
			if end.Shrunk == nil || end.MaxSize == 0 {
				continue
			}
			var limit string
			if end.Memlock != nil {
				limit = "The memlock limit of " + units.Exact(*end.Memlock)
			}
			p.Report(diagnosis.Sighting{
				Title: fmt.Sprintf("%s on %s kept messages to %s", cmp.Or(limit, "A lack of memory"), r.name(side), units.Exact(end.MaxSize)),
				Side:  side, Evidence: []facts.Source{said(side, "%s", words.Failure(end.Shrunk))},
			})
		}
	}),
}
