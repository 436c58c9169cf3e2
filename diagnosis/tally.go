package diagnosis

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// tally collects the checks' answers. Many mounts share one port, so it folds equal answers.
type tally struct {
	findings     []*Finding
	notes        []note
	unseen       []Unseen
	tables       []Table
	measurements []Measurement
	suspects     map[*facts.Host][]Suspect

	findingByKey map[findingKey]*Finding
	noteSeen     map[note]bool
}

type findingKey struct {
	host        *facts.Host
	code, title string
	severity    Severity
}

type note struct {
	CheckResult
	// headline notes speak for their whole layer.
	headline bool
}

func newTally() *tally {
	return &tally{findingByKey: map[findingKey]*Finding{}, noteSeen: map[note]bool{}, suspects: map[*facts.Host][]Suspect{}}
}

func (t *tally) addFinding(host *facts.Host, f Finding) {
	key := findingKey{host, f.Code, f.Title, f.Severity}
	same := t.findingByKey[key]
	if same == nil {
		f.host = host
		t.findingByKey[key] = &f
		t.findings = append(t.findings, &f)
		return
	}
	if len(f.Targets) > 0 && len(same.Targets) > 0 && same.Targets[len(same.Targets)-1] != f.Targets[0] {
		same.Targets = append(same.Targets, f.Targets[0])
	}
	const enoughEvidence = 12
	for _, source := range f.Evidence {
		if len(same.Evidence) < enoughEvidence && !slices.Contains(same.Evidence, source) {
			same.Evidence = append(same.Evidence, source)
		}
	}
}

func (t *tally) addNote(p *Pass, status Status, headline bool, detail string) {
	n := note{CheckResult{p.check.Code, p.check.Layer, status, detail, p.Host.Name}, headline}
	if !t.noteSeen[n] {
		t.noteSeen[n] = true
		t.notes = append(t.notes, n)
	}
}
