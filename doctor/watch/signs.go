package watch

import (
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/kmsg"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// slowCall is beyond what load explains for a call that touches no storage.
const slowCall = time.Second

// sign is something in one sample that may last, or keep coming back.
type sign struct {
	// key tells it from others, and name is what its end is reported by.
	key, name string
	// code is empty for what is no finding.
	code string
	// status is empty for what no check has judged.
	status diagnosis.Status
	// text is empty for a consequence, whose cause has the line.
	text  string
	risen facts.Counters
	// logged is the time of the last line, for a finding that rests on the kernel's log alone.
	logged facts.Moment
}

func signsOf(report *diagnosis.Report) (signs []sign) {
	host := report.Facts[0]
	if why := host.Run.Stalled; why != "" {
		signs = append(signs, sign{
			key: "stall", name: "the stall", status: diagnosis.StatusUnknown, text: "The watch has stalled: " + why,
		})
	}
	for i := range report.Findings {
		if f := &report.Findings[i]; f.Severity != diagnosis.Info {
			signs = append(signs, findingSign(f))
		}
	}
	for _, device := range host.Devices {
		for i := range device.Ports {
			name := portName(device.Name, &device.Ports[i])
			if risen := counters.Errors(device.Ports[i].CounterChanges); len(risen) > 0 {
				signs = append(signs, sign{
					key: name, name: "errors on " + name, text: name + ": " + counters.DescribeChanges(risen),
					risen: risen,
				})
			}
		}
	}
	for i := range host.Targets {
		if probe := host.Targets[i].Probe; probe != nil && probe.Pings != nil && probe.Pings.Max >= slowCall {
			name := serverName(&host.Targets[i])
			signs = append(signs, sign{
				key: name, name: "slow answers of " + name,
				text: name + ": a call took " + units.Duration(probe.Pings.Max),
			})
		}
	}
	return signs
}

func findingSign(f *diagnosis.Finding) sign {
	s := sign{name: f.Code, code: f.Code, status: diagnosis.Status(f.Severity)}
	s.key = f.Code + " " + strings.Join(f.Targets, " ")
	if !slices.ContainsFunc(f.Evidence, func(source facts.Source) bool { return source.Name != kmsg.Name }) {
		s.logged = f.Last
	}
	if len(f.Targets) == 1 {
		s.name += " on " + f.Targets[0]
	}
	if f.CausedBy == "" {
		s.text = f.Title + " [" + f.Code + "]"
	}
	return s
}
