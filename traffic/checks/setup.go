package checks

import (
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

var setupChecks = []diagnosis.Check{wrongPort, setupFailed, memlock}

var wrongPort = diagnosis.Check{
	For: condition.ToolWrongDevice, Weight: diagnosis.Weight{Confidence: diagnosis.Certain}, PerHost: true,
	Run: eachRun(func(r run) {
		t := r.asked()
		if f, never := t.neverConnected(); never && f.Stage == facts.StageSelect {
			r.report(diagnosis.Sighting{
				Title: fmt.Sprintf("No port to test on %s: %s", r.name(f.side), f.Message), Side: f.side,
				Detail: "Without RDMA CM each end needs one active InfiniBand or RoCE port, and none is ever guessed.",
			})
			return
		}
		for _, side := range bothSides {
			end := t.end(side)
			e := end.Endpoint
			used := facts.PortChoice{Device: e.Device, Port: e.Port, GIDIndex: e.GIDIndex}
			switch {
			case !t.NoCM && differ(end.Wanted, used):
				r.report(diagnosis.Sighting{
					Condition: condition.PortOffRoute, Side: side,
					Title: fmt.Sprintf("On %s, %s was asked for, but the route selects %s, which was tested",
						r.name(side), describeChoice(end.Wanted), describeChoice(used)),
				})
			case t.NoCM && differ(end.Route, used):
				r.report(diagnosis.Sighting{
					Condition: condition.PortOffRoute, Side: side, Severity: diagnosis.Warning,
					Title: fmt.Sprintf("On %s, %s was tested, but the route uses %s",
						r.name(side), words.Port(end.Endpoint), describeChoice(end.Route)),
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

var setupFailed = diagnosis.Check{
	For: condition.OpenFailed, Weight: onlyStopsTheTest, PerHost: true,
	Run: eachRun(func(r run) {
		f, _ := r.asked().neverConnected()
		if !f.Is(outcome.SetupFailed) || f.Stage == facts.StageSelect {
			return
		}
		seen := diagnosis.Sighting{
			Title: fmt.Sprintf("RDMA cannot be set up on %s: %s", r.name(f.side), f.Message),
			Side:  f.side, Confidence: diagnosis.Certain, Evidence: r.evidence(),
		}
		limited := r.asked().end(f.side).Memlock != nil
		switch {
		case f.OwnFirewall:
			seen.Condition, seen.Names = condition.ClientFirewall, diagnosis.Names{"firewall_port": "4791/udp"}
			seen.Title = "This host's own firewall drops UDP port 4791 on the way out, so nothing was sent"
		case limited && (codes.Errno(f.Errno).Name == "ENOMEM" || f.Stage == facts.StageRegister):
			seen.Condition = condition.OpenLacksMemory
		case r.fallback().carried():
			seen.Condition = condition.OpenLacksCM
		}
		r.report(seen)
	}),
}

var memlock = diagnosis.Check{
	For: condition.VerbsMemlock, Weight: diagnosis.Weight{Confidence: diagnosis.Likely}, PerHost: true,
	Run: eachTest(func(r run, t test) {
		for _, side := range bothSides {
			end := t.end(side)
			if end.Shrunk == nil || end.MaxSize == 0 {
				continue
			}
			limit := "A lack of memory"
			if end.Memlock != nil {
				limit = "The memlock limit of " + units.Exact(*end.Memlock)
			}
			r.report(diagnosis.Sighting{
				Title: fmt.Sprintf("%s on %s kept messages to %s", limit, r.name(side), units.Exact(end.MaxSize)),
				Side:  side, Evidence: []facts.Source{said(side, "%s", words.Failure(end.Shrunk))},
			})
		}
	}),
}
