package changes

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// findings goes by codes and severities, since a title has the numbers of its run. New ones come first.
func (p *pair) findings() (found []Change) {
	before, after := troubles(p.before), troubles(p.after)
	for _, is := range after {
		c := Change{Kind: Finding, What: is.Code, After: string(is.Severity), Remark: is.Title, layer: is.Layer}
		if was := withCode(before, is.Code); was != nil {
			c.Before = string(was.Severity)
		}
		c.Worse = c.Before == "" || is.Severity == diagnosis.Fault
		if c.Before != c.After {
			found = append(found, c)
		}
	}
	for _, was := range before {
		if withCode(after, was.Code) == nil && checked(p.after, was.Layer) {
			found = append(found,
				Change{Kind: Finding, What: was.Code, Before: string(was.Severity), Remark: was.Title})
		}
	}
	p.noteUnchecked()
	return found
}

// troubles returns the first warning or fault of each code.
func troubles(r *diagnosis.Report) (first []diagnosis.Finding) {
	for _, f := range r.Findings {
		if f.Severity != diagnosis.Info && withCode(first, f.Code) == nil {
			first = append(first, f)
		}
	}
	return first
}

func withCode(findings []diagnosis.Finding, code string) *diagnosis.Finding {
	if i := slices.IndexFunc(findings, func(f diagnosis.Finding) bool { return f.Code == code }); i >= 0 {
		return &findings[i]
	}
	return nil
}

// newlyTroubled returns the layers of the root causes that only the second run has.
func (p *pair) newlyTroubled() map[diagnosis.Layer]bool {
	layers, before := map[diagnosis.Layer]bool{}, troubles(p.before)
	for _, f := range troubles(p.after) {
		if f.CausedBy == "" && withCode(before, f.Code) == nil {
			layers[f.Layer] = true
		}
	}
	return layers
}

func checked(r *diagnosis.Report, layer diagnosis.Layer) bool {
	return !slices.ContainsFunc(r.Layers, func(l diagnosis.LayerResult) bool {
		return l.Layer == layer && l.Status == diagnosis.StatusSkipped
	})
}

// noteUnchecked names the layers in which a finding may be missing only because one run did not look.
func (p *pair) noteUnchecked() {
	var onlyBefore, onlyAfter []string
	for _, layer := range diagnosis.Layers() {
		switch before, after := checked(p.before, layer), checked(p.after, layer); {
		case before && after:
			p.compared++
		case before:
			onlyBefore = append(onlyBefore, string(layer))
		case after:
			onlyAfter = append(onlyAfter, string(layer))
		}
	}
	if onlyBefore != nil {
		p.notes = append(p.notes, "Only the first run checked "+diagnosis.List(onlyBefore))
	}
	if onlyAfter != nil {
		p.notes = append(p.notes, "Only the second run checked "+diagnosis.List(onlyAfter))
	}
}
