package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// routePicture is a route as rows, a hop's and a link's in turn.
type routePicture struct {
	Title string
	Rows  []routeRow
	Notes []string
}

type routeRow struct {
	// Name is empty for a link, and Ports for a hop.
	Name, Ports string
	diagnosis.Mark
}

// drawRoutes puts a way back that only mirrors the way out in a line.
func drawRoutes(r *diagnosis.Report, arrow string) []routePicture {
	var pictures []routePicture
	for i, route := range r.Routes {
		if route.Direction == "back" && i > 0 && mirrors(route, r.Routes[i-1]) {
			last := &pictures[len(pictures)-1]
			last.Notes = append(last.Notes, "The way back takes the same links.")
			continue
		}
		picture := routePicture{Title: route.Title, Notes: slices.Clone(route.Notes)}
		if r.Host == "" && route.Host != "" {
			picture.Title = route.Host + ": " + route.Title
		}
		for _, hop := range route.Hops {
			picture.Rows = append(picture.Rows, routeRow{Name: hop.Name, Mark: asDrawn(hop.Mark)})
			if link := hop.Link; link != nil {
				picture.Rows = append(picture.Rows,
					routeRow{Ports: describePorts(link, arrow), Mark: asDrawn(link.Mark)})
			}
		}
		pictures = append(pictures, picture)
	}
	return pictures
}

// asDrawn gives a harmless remark the sign of a note.
func asDrawn(mark diagnosis.Mark) diagnosis.Mark {
	if mark.Status == diagnosis.StatusOK {
		mark.Status = diagnosis.Status(diagnosis.Info)
	}
	return mark
}

func describePorts(link *diagnosis.RouteLink, arrow string) string {
	switch {
	case link.FromPort == "" && link.ToPort == "":
		return ""
	case link.ToPort == "":
		return "out of port " + link.FromPort
	case link.FromPort == "":
		return "into port " + link.ToPort
	}
	return "port " + link.FromPort + arrow + "port " + link.ToPort
}

func mirrors(back, out diagnosis.Route) bool {
	last := len(out.Hops) - 1
	if len(back.Hops) != len(out.Hops) || back.Host != out.Host || back.Hops[last].Link != nil {
		return false
	}
	for i, hop := range back.Hops {
		if twin := out.Hops[last-i]; hop.ID != twin.ID || hop.Mark != twin.Mark {
			return false
		}
		if i == last {
			break
		}
		there, here := out.Hops[last-i-1].Link, hop.Link
		if there == nil || here == nil || there.FromPort != here.ToPort || there.ToPort != here.FromPort {
			return false
		}
	}
	return true
}

func (row routeRow) words() string {
	if row.Trouble == "" || strings.Contains(row.Trouble, row.Detail) {
		return cmp.Or(row.Trouble, row.Detail)
	}
	return row.Detail + ": " + row.Trouble
}

func (t *textReport) routes() {
	arrow, bar := " -> ", "  | "
	if t.Marks {
		arrow, bar = " → ", "  │ "
	}
	for _, picture := range drawRoutes(t.report, arrow) {
		t.indented(0, bold, picture.Title)
		_, markWidth := t.mark(diagnosis.StatusOK)
		labels, labelWidth := make([]string, len(picture.Rows)), 0
		for i, row := range picture.Rows {
			const widestAligned = 32
			labels[i] = Safe(cmp.Or(row.Name, bar+row.Ports))
			labelWidth = max(labelWidth, min(width(labels[i]), widestAligned))
		}
		for i, row := range picture.Rows {
			mark, look := strings.Repeat(" ", markWidth), faint
			if row.Status != "" {
				mark, _ = t.mark(row.Status)
				look = plain
			}
			label := pad(labels[i], labelWidth) + "  "
			t.hang(mark+label, markWidth+width(label), look, row.words())
		}
		for _, note := range picture.Notes {
			t.indented(markWidth, plain, note)
		}
		t.gap()
	}
}

func (m *markdown) routes(r *diagnosis.Report) {
	for _, picture := range drawRoutes(r, " → ") {
		m.paragraph("### " + prose(picture.Title))
		var rows [][]string
		for _, row := range picture.Rows {
			state := string(row.Status)
			if row.Status == diagnosis.StatusWarning || row.Status == diagnosis.StatusFault {
				state = statusWord(row.Status)
			}
			rows = append(rows, []string{cmp.Or(row.Name, "↓ "+row.Ports), state, row.words()})
		}
		m.wholeTable([]string{"Hop", "State", "Seen"}, rows)
		m.paragraph(prose(strings.Join(picture.Notes, " ")))
	}
}
