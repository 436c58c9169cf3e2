package speedcheck

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// stage is one part of a call's way, while it is being judged.
type stage struct {
	name string
	// subject names it in a sentence, and lift says what would make it quicker.
	subject, lift string
	// cost is nil unless the stage's share of a call is known.
	cost    *time.Duration
	details []string
	slow    bool
}

func (s *stage) costs(d time.Duration) { s.cost = new(max(d, 0)) }

func (s *stage) say(format string, args ...any) {
	s.details = append(s.details, fmt.Sprintf(format, args...))
}

// assessment gathers what one kind of evidence shows, for a breakdown and its findings.
type assessment struct {
	// title is empty if there is nothing to break down.
	title string
	// stages are in the order of a call's way.
	stages    []*stage
	sightings []diagnosis.Sighting
	// names go to each sighting.
	names diagnosis.Names
	// blamed is the first stage that was found slow. Causes are judged before what they cause.
	blamed *stage
	// spare replaces the summary where nothing is at its limit.
	spare string
	// busy says that the mount's own programs keep it full.
	busy bool
}

func (a *assessment) addStage(name, subject, lift string) *stage {
	s := &stage{name: name, subject: subject, lift: lift}
	a.stages = append(a.stages, s)
	return s
}

func (a *assessment) addClient() *stage {
	return a.addStage("client", "the client", "several streams at once")
}

func (a *assessment) note(s diagnosis.Sighting) { a.sightings = append(a.sightings, s) }

// blame finds a stage slow.
func (a *assessment) blame(s *stage, lift string, sighting diagnosis.Sighting) {
	if !s.slow {
		s.slow, s.lift = true, lift
	}
	a.blamed = cmp.Or(a.blamed, s)
	a.note(sighting)
}

func (a *assessment) bottleneck() *stage {
	if a.blamed != nil {
		return a.blamed
	}
	var costliest *stage
	for _, s := range a.stages {
		if s.cost != nil && (costliest == nil || *s.cost > *costliest.cost) {
			costliest = s
		}
	}
	return costliest
}

func (a *assessment) summary() string {
	switch s := a.bottleneck(); {
	case s == nil:
		return ""
	case s.slow:
		return fmt.Sprintf("The bottleneck is %s. To lift it: %s.", s.subject, s.lift)
	case a.spare != "":
		return a.spare
	default:
		return fmt.Sprintf("Most of the time goes to %s. For more speed: %s.", s.subject, s.lift)
	}
}

func (a *assessment) publish(p *diagnosis.Pass) {
	for _, s := range a.sightings {
		names := diagnosis.Names{}
		maps.Copy(names, a.names)
		maps.Copy(names, s.Names)
		s.Names = names
		p.Report(s)
	}
	if a.title == "" {
		return
	}
	b := diagnosis.Breakdown{Title: a.title, Summary: a.summary()}
	if s := a.bottleneck(); s != nil {
		b.Bottleneck = s.name
	}
	for _, s := range a.stages {
		b.Stages = append(b.Stages, s.shown())
	}
	p.ShowBreakdown(b)
}

func (s *stage) shown() diagnosis.Stage {
	shown := diagnosis.Stage{
		Name: s.name, Status: diagnosis.StatusOK, Detail: strings.Join(slices.Compact(s.details), "; "),
	}
	switch {
	case s.slow:
		shown.Status = diagnosis.StatusWarning
	case s.cost == nil:
		shown.Status, shown.Detail = diagnosis.StatusSkipped, cmp.Or(shown.Detail, "not measured")
	}
	if s.cost != nil {
		shown.Seconds = new(s.cost.Seconds())
	}
	return shown
}
