package diagnosis

import "github.com/nfsrdma-doctor/nfsrdma-doctor/facts"

// Check is one way of seeing a condition, or of choosing among several.
type Check struct {
	// For is the condition that the check reports unless a sighting names another. What the check vouches
	// for or skips belongs to its layer.
	For *Condition
	// Weight is the default for the check's sightings.
	Weight

	// PerHost runs the check once for each host, with no target. Other checks run once for each
	// target, and once without one if the host has none or is an NFS server.
	PerHost bool
	Run     func(*Pass)
}

// Weight says how much a kind of evidence counts, where that differs from what its condition declares.
type Weight struct {
	Severity   Severity
	Confidence Confidence
	Side       Side
	// RuledOutBy is the test whose passing outranks this evidence.
	RuledOutBy Test
	// Lingers keeps a warning of what a passing test rules out, since it can break the next connection.
	Lingers bool
}

// Sighting is what a check saw of a condition.
type Sighting struct {
	// Condition defaults to the check's.
	Condition *Condition
	// Title says in one line what was seen, with this host's names and numbers.
	Title string
	// Detail says what this evidence shows, in a sentence or two before the condition's explanation.
	// It gives no advice.
	Detail   string
	Evidence []facts.Source
	// Names fills the condition's placeholders. Its "server" and "device" also tell one fault from another.
	Names Names

	// These override the check's Weight.
	Severity   Severity
	Confidence Confidence
	Side       Side
	Lingers    bool
	// Suspicion marks evidence that may be history: a counter since boot, a fault that recovered.
	Suspicion bool

	// Targets narrows a sighting of a whole host to some of its targets.
	Targets []string
	// Count, First and Last describe a message that repeats.
	Count       int
	First, Last facts.Moment
	// Onset is the title without what came of it, for a timeline.
	Onset string
	// Lasts marks a state whose end would be logged, and Ending is set once it has ended.
	Lasts  bool
	Ending *Ending
	// Locates marks a sighting that names the hop at which a fault lies. Other checks that saw the fault leave
	// the title to it and, unless it is a mere note, the advice.
	Locates bool
	// IfHarmful makes the finding a note unless it explains another.
	IfHarmful bool
}
