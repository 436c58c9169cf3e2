package checks

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// darkness is -30 dBm in milliwatts. A lane below it has no light at all, as an unused one of a split cable has not.
const darkness = 0.001

// opticsOutOfRange is a note until the link suffers: the limits are those of the module's warnings.
var opticsOutOfRange = diagnosis.Check{
	For: condition.PortLight,
	Run: func(p *diagnosis.Pass) {
		for _, port := range portsInScope(p) {
			for _, link := range port.Links {
				if link.Optics == nil {
					continue
				}
				c, complaint := judgeOptics(link.Optics)
				if c == nil {
					p.Clear("%s: %s", link.Interface, opticsLine(link).Text)
					continue
				}
				f := diagnosis.Sighting{
					Condition: c, Title: fmt.Sprintf("The optical module of %s %s", link.Interface, complaint),
					Evidence: evidence(opticsLine(link)), Names: linkNames(port, link),
					Severity: diagnosis.Warning, IfHarmful: true,
				}
				if link.Idle {
					f.Severity = diagnosis.Info
				}
				p.Report(f)
			}
		}
	},
}

func judgeOptics(o *facts.Optics) (c *diagnosis.Condition, complaint string) {
	if o.MostCelsius > 0 && o.Celsius > o.MostCelsius {
		return condition.PortCableTooHot, fmt.Sprintf("is at %.0f °C, above its limit of %.0f",
			o.Celsius, o.MostCelsius)
	}
	if lane := slices.IndexFunc(o.Sent, litBelow(o.LeastSent)); lane >= 0 {
		return condition.PortCable, describeLane("sends only", o.Sent, lane, "below", o.LeastSent)
	}
	if lane := slices.IndexFunc(o.Received, litBelow(o.LeastReceived)); lane >= 0 {
		return condition.PortLight, describeLane("receives only", o.Received, lane, "below", o.LeastReceived)
	}
	tooBright := func(light float64) bool { return o.MostReceived > 0 && light > o.MostReceived }
	if lane := slices.IndexFunc(o.Received, tooBright); lane >= 0 {
		return condition.PortLight, describeLane("receives", o.Received, lane, "above", o.MostReceived)
	}
	return nil, ""
}

func litBelow(limit float64) func(float64) bool {
	return func(light float64) bool { return light > darkness && light < limit }
}

func describeLane(verb string, lanes []float64, lane int, side string, limit float64) string {
	where := ""
	if len(lanes) > 1 {
		where = fmt.Sprint(" on lane ", lane+1)
	}
	return fmt.Sprintf("%s %s dBm%s, %s its limit of %s", verb, decibels(lanes[lane]), where, side, decibels(limit))
}

// receivesNoLight wants a limit too, as active cables that measure nothing show zeros throughout.
func receivesNoLight(o *facts.Optics) bool {
	return o != nil && o.LeastReceived > 0 && len(o.Received) > 0 && slices.Max(o.Received) <= darkness
}

func opticsLine(link facts.EthernetLink) facts.Source {
	o := link.Optics
	if o == nil {
		return facts.Source{}
	}
	text := "receives " + decibels(o.Received...) + " dBm"
	if len(o.Sent) > 0 {
		text += ", sends " + decibels(o.Sent...) + " dBm"
	}
	return facts.Source{Name: "module of " + link.Interface, Text: fmt.Sprintf("%s, %.0f °C", text, o.Celsius)}
}

func decibels(milliwatts ...float64) string {
	const leastShown = 0.0001 // a module's unit
	levels := make([]string, len(milliwatts))
	for i, light := range milliwatts {
		levels[i] = fmt.Sprintf("%.1f", 10*math.Log10(max(light, leastShown)))
	}
	return strings.Join(levels, " / ")
}
