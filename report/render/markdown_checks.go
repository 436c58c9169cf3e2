package render

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

// ruledOut lists the faults that were looked for and not found, each with what was seen in its place.
func (m *markdown) ruledOut(r *diagnosis.Report) {
	type look struct{ code, host string }
	found := map[look]bool{}
	for _, f := range r.Findings {
		found[look{f.Code, f.Host}] = true
	}
	var absent []*diagnosis.Condition
	seen := map[*diagnosis.Condition][]string{}
	for _, check := range r.Checks {
		c := condition.ByCode(check.Code)
		if c == nil || c.Severity == diagnosis.Info || check.Status != diagnosis.StatusOK ||
			found[look{c.Code, check.Host}] {
			continue
		}
		if seen[c] == nil {
			absent = append(absent, c)
		}
		if check.Host != "" && check.Host != r.Host {
			check.Detail = check.Host + ": " + check.Detail
		}
		seen[c] = append(seen[c], check.Detail)
	}
	var rows [][]string
	for _, layer := range diagnosis.Layers() {
		for _, c := range absent {
			if c.Layer() == layer {
				rows = append(rows, []string{string(layer), c.Summary, m.joinFew(slices.Compact(seen[c]), "; ")})
			}
		}
	}
	if rows != nil {
		m.paragraph("### Looked for, and not found")
		m.wholeTable([]string{"Layer", "Fault", "What speaks against it"}, rows)
	}
}
