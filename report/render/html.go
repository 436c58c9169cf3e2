package render

import (
	"bytes"
	_ "embed" // for the page
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var (
	//go:embed html/page.tmpl
	pageTemplate string
	//go:embed html/page.css
	pageStyle string
)

// htmlPage is what the template draws.
type htmlPage struct {
	*diagnosis.Report

	Style                template.CSS
	Root                 *diagnosis.Finding
	Consequences, Others []diagnosis.Finding
	// MoreUnseen is the end of a long list, which the page folds.
	FirstUnseen, MoreUnseen []diagnosis.Unseen
	// Stack is top-down, as a stack is drawn.
	Stack     []diagnosis.LayerResult
	Paths     []pathPicture
	Ways      []routePicture
	Speeds    []breakdownPicture
	Ladders   []ladderPicture
	Probes    []*lanePicture
	Timelines []timelinePicture

	Story             *story
	Incident, History *lanePicture
}

// htmlReport writes one page that needs no other file, no script and no network.
func htmlReport(w io.Writer, r *diagnosis.Report, options Options) error {
	page := htmlPage{
		Report: r, Style: template.CSS(pageStyle), Stack: slices.Clone(r.Layers),
		Paths: drawPaths(r), Ways: drawRoutes(r, " → "), Ladders: drawLadders(r), Timelines: drawTimelines(r),
		Probes: drawProbes(r), Incident: drawIncident(r), History: drawHistory(r),
		Story: tellStory(r, options, timelineOnPage),
	}
	if r.Verdict.Status != diagnosis.StatusFault || options.Verbose {
		page.Speeds = drawBreakdowns(r, mostPictures)
	}
	slices.Reverse(page.Stack)
	page.Root, page.Consequences, page.Others = rootCause(r)
	page.FirstUnseen, page.MoreUnseen = foldUnseen(r, options)

	parsed, err := template.New("page").Funcs(template.FuncMap{
		"headline": headline, "describeCheck": describeCheck, "describeRun": describeRun,
		"circumstances": describeCircumstances, "place": place, "safe": Safe, "summaryLines": summaryLines,
		"parseStep": diagnosis.ParseStep, "foldEvidence": foldEvidence, "isLive": isLive,
		"taskName":      func(t facts.Task) string { return taskName(&t) },
		"title":         func(f *diagnosis.Finding) string { return titleOf(r, f) },
		"describeLayer": func(l diagnosis.LayerResult) string { return describeLayer(r, l) },
		"tableTitle":    func(t diagnosis.Table) string { return tableTitle(r, t) },
		"groupUnseen":   func(unseen []diagnosis.Unseen) []unseenGroup { return groupUnseen(r, unseen) },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if err := parsed.Execute(&out, page); err != nil {
		return err
	}
	// The template escapes markup. Characters that steer a terminal or reorder text are left to us.
	var safe strings.Builder
	for line := range strings.Lines(out.String()) {
		if line = strings.TrimSpace(line); line != "" {
			safe.WriteString(Safe(line) + "\n")
		}
	}
	_, err = io.WriteString(w, safe.String())
	return err
}
