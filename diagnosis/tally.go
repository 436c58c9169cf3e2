package diagnosis

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// tally collects the checks' answers. Many mounts share one port, so it folds equal answers.
type tally struct {
	findings     []*Finding
	notes        []note
	unfinished   []Unseen
	unseen       []Unseen
	nextSteps    []Step
	tables       []Table
	routes       []Route
	breakdowns   []Breakdown
	measurements []Measurement
	suspects     map[*facts.Host][]Suspect
	question     question
	leftOut      map[Layer]string
	roles        *roles

	findingByKey map[findingKey]*Finding
	noteSeen     map[note]bool
	// remembered holds the results of Remember.
	remembered map[any]any
	lastOf     map[*Condition]*Finding
}

type findingKey struct {
	host        *facts.Host
	code, title string
	severity    Severity
	// first tells the episodes of a message apart.
	first facts.Moment
}

type note struct {
	CheckResult
	// headline notes speak for their whole layer.
	headline bool
}

func newTally(hosts []*facts.Host) *tally {
	return &tally{
		roles:        findRoles(hosts),
		suspects:     map[*facts.Host][]Suspect{},
		leftOut:      map[Layer]string{},
		findingByKey: map[findingKey]*Finding{},
		lastOf:       map[*Condition]*Finding{},
		noteSeen:     map[note]bool{},
	}
}

func (t *tally) addFinding(f Finding) {
	key := findingKey{f.host, f.Code, f.Title, f.Severity, facts.Moment{}}
	if f.check.PerHost {
		key.first = f.First
	}
	same := t.findingByKey[key]
	if same == nil {
		t.shareAdvice(&f)
		t.findingByKey[key] = &f
		t.findings = append(t.findings, &f)
		return
	}
	if len(f.Targets) > 0 && len(same.Targets) > 0 && same.Targets[len(same.Targets)-1] != f.Targets[0] {
		same.Targets = append(same.Targets, f.Targets[0])
	}
	same.addRails(&f)
	same.addEvidence(f.Evidence, enoughEvidence)
}

// shareAdvice keeps one copy of the words that thousands of a cluster's hosts get.
func (t *tally) shareAdvice(f *Finding) {
	last := t.lastOf[f.condition]
	if last != nil && last.Explanation == f.Explanation && slices.Equal(last.Fix, f.Fix) {
		f.Explanation, f.Steps, f.Fix = last.Explanation, last.Steps, last.Fix
	}
	if last != nil && last.Title == f.Title {
		f.Title = last.Title
	}
	t.lastOf[f.condition] = f
}

func (t *tally) addNote(p *Pass, status Status, headline bool, detail string) {
	n := note{CheckResult{p.about.Code, p.about.Layer(), status, detail, p.Host.Name}, headline}
	if !t.noteSeen[n] {
		t.noteSeen[n] = true
		t.notes = append(t.notes, n)
	}
}
