package watch

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// statesOf describes, by subject, the things whose every change is worth a line.
func statesOf(report *diagnosis.Report) map[string]string {
	host, states := report.Facts[0], map[string]string{}
	for _, device := range host.Devices {
		for i := range device.Ports {
			states[portName(device.Name, &device.Ports[i])] = describePort(&device.Ports[i])
		}
	}
	for _, target := range report.Targets {
		states[target.Name] = describeTarget(target)
	}
	for i := range host.Targets {
		target := &host.Targets[i]
		switch probe := target.Probe; {
		case probe == nil:
		case probe.Pings == nil:
			states[serverName(target)] = "cannot be called: " + probe.NotRun
		case probe.Pings.LastLoss != nil:
			states[serverName(target)] = "does not answer"
		default:
			states[serverName(target)] = "answers"
		}
	}
	for _, gap := range host.Gaps {
		states["the gap in "+gap.What] = gap.Reason
	}
	return states
}

func portName(device string, port *facts.Port) string {
	return fmt.Sprint(device, " port ", port.Number)
}

func serverName(target *facts.Target) string {
	return netip.AddrPortFrom(target.Address, uint16(target.Port)).String()
}

func describePort(port *facts.Port) string {
	text := cmp.Or(string(port.State), "unreadable")
	switch {
	case port.State == "":
	case port.State != facts.PortActive && port.PhysicalState != "":
		text += ", " + port.PhysicalState
	case port.Rate > 0:
		text += ", " + units.BitRate(port.Rate*1e9)
	}
	if port.State == facts.PortActive && port.LID != nil && port.SMLID != nil {
		text += fmt.Sprintf(", LID %d, subnet manager at %d", *port.LID, *port.SMLID)
	}
	return text
}

func describeTarget(target diagnosis.Target) string {
	text := "not mounted"
	if target.Protocol != "" {
		text = "NFSv" + target.Version + " over " + target.Protocol
	}
	if len(target.Path) > 0 {
		text += ", " + strings.Join(target.Path, " -> ")
	}
	return text
}

func compareStates(at time.Time, before, now map[string]string) (changes []facts.Change) {
	all := maps.Clone(now)
	maps.Copy(all, before)
	for _, subject := range slices.Sorted(maps.Keys(all)) {
		if is := now[subject]; is != before[subject] {
			changes = append(changes, facts.Change{Time: at, Text: subject + ": " + cmp.Or(is, "gone")})
		}
	}
	return changes
}
