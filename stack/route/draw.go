// Package route judges and draws the ways through the fabric that were walked or pasted.
package route

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Draw returns both directions of a walk with no marks. Hop i of a drawing is hop i of its way.
func Draw(w *facts.Walk) (out, back diagnosis.Route) {
	out, back = drawWay(&w.Out), drawWay(&w.Back)
	out.Title, out.Direction, out.Targets = "The way to "+Destination(w), "out", w.Targets
	back.Title, back.Direction, back.Targets = "The way back from "+Destination(w), "back", w.Targets
	return out, back
}

// Destination names the far end of a walk.
func Destination(w *facts.Walk) string {
	switch {
	case w.Address.IsValid():
		return w.Address.String()
	case w.LID != 0:
		return fmt.Sprint("LID ", w.LID)
	}
	return "the server"
}

func drawWay(way *facts.Way) diagnosis.Route {
	var route diagnosis.Route
	for i := range way.Hops {
		hop := &way.Hops[i]
		drawn := diagnosis.RouteHop{Name: HopName(hop), Kind: string(hop.Kind), ID: hopID(hop)}
		drawn.Detail = hopDetail(hop)
		if i+1 < len(way.Hops) {
			drawn.Link = drawLink(hop.Out, way.Hops[i+1].In)
		} else if hop.Out != nil {
			drawn.Link = drawLink(hop.Out, nil)
		}
		route.Hops = append(route.Hops, drawn)
	}
	return route
}

// HopName is the best name that is known of a hop.
func HopName(hop *facts.Hop) string {
	switch {
	case hop.Name != "":
		return hop.Name
	case hop.Address.IsValid():
		return hop.Address.String()
	}
	return cmp.Or(hop.GUID, "a silent "+string(hop.Kind))
}

func hopID(hop *facts.Hop) string {
	if hop.GUID == "" && hop.Address.IsValid() {
		return hop.Address.String()
	}
	return hop.GUID
}

func hopDetail(hop *facts.Hop) string {
	var details []string
	if hop.Name != "" && hop.Address.IsValid() {
		details = append(details, hop.Address.String())
	}
	if hop.LID != 0 {
		details = append(details, fmt.Sprint("LID ", hop.LID))
	}
	if hop.Name != "" && hop.GUID != "" {
		details = append(details, hop.GUID)
	}
	return strings.Join(details, ", ")
}

func drawLink(from, to *facts.HopPort) *diagnosis.RouteLink {
	link := &diagnosis.RouteLink{FromPort: portName(from), ToPort: portName(to)}
	for _, end := range []*facts.HopPort{from, to} {
		if end != nil && end.State != facts.PortDown {
			link.Detail = cmp.Or(link.Detail, end.Active.String())
		}
	}
	return link
}

func portName(port *facts.HopPort) string {
	switch {
	case port == nil:
		return ""
	case port.Number != 0:
		return strconv.Itoa(port.Number)
	}
	return port.Name
}
