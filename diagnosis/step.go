package diagnosis

import (
	"slices"
	"strings"
	"unicode"
)

// Both is the host of a step that is taken on the client and on the server.
const Both Side = "both"

// Step is one step of a fix.
type Step struct {
	// Text is a sentence that starts with a capital letter. It does not say where the step is taken.
	Text string `json:"text"`
	// Command is ready to paste into a shell.
	Command string `json:"command,omitempty"`
	// Host is Client, Server or Both. It is empty for the host on which the finding was seen.
	Host Side `json:"host,omitempty"`

	fabrics       []string
	needs         []func(Scene) bool
	omniPath      *Step
	omniPathTerms *strings.Replacer

	otherServers, appliances ServerSteps
}

// On keeps the step to these fabrics. Where the fabric is not known, the step says which it is for.
func (s Step) On(fabrics ...string) Step {
	s.fabrics = fabrics
	return s
}

// If keeps the step to the scenes of which the function holds.
func (s Step) If(holds func(Scene) bool) Step {
	s.needs = append(slices.Clone(s.needs), holds)
	return s
}

func (s Step) fits(scene Scene) bool {
	if fabric := scene.Fabric(); fabric != "" && s.fabrics != nil && !slices.Contains(s.fabrics, fabric) {
		return false
	}
	return !slices.ContainsFunc(s.needs, func(holds func(Scene) bool) bool { return !holds(scene) })
}

func (s Step) filled(scene Scene) Step {
	if scene.IsOmniPath() {
		s.Text, s.Command = s.onOmniPath()
	}
	text := scene.Names.fill(s.Text, insideWords)
	if s.fabrics != nil && scene.Fabric() == "" {
		with := "With "
		if rest, isAlternative := strings.CutPrefix(text, "Or "); isAlternative {
			with, text = "Or, with ", rest
		}
		text = with + strings.Join(s.fabrics, " or ") + ", " + uncapitalise(text)
	}
	return Step{Text: text, Command: scene.Names.FillCommand(s.Command), Host: s.Host}
}

var stepPlaces = map[Side]string{Client: "On the client, ", Server: "On the server, ", Both: "On both hosts, "}

// Words returns what a reader sees before the command: the text, with the host and a closing colon.
func (s Step) Words() string {
	words := s.Text
	if place := stepPlaces[s.Host]; place != "" {
		words = place + uncapitalise(words)
	}
	if s.Command != "" {
		words += ":"
	}
	return words
}

// String gives the step as one line, the form that a report's "fix" and a site's rules have.
func (s Step) String() string {
	if s.Command == "" {
		return s.Words()
	}
	return s.Words() + "  " + s.Command
}

// ParseStep reads a step that was stored as one line, with the command after a colon and two spaces.
// The words may quote a name that holds those, and [Shell] keeps them out of the command.
func ParseStep(line string) Step {
	const separator = ":  "
	if at := strings.LastIndex(line, separator); at >= 0 {
		return Step{Text: line[:at], Command: line[at+len(separator):]}
	}
	return Step{Text: line}
}

// ParseSteps is [ParseStep] for each line.
func ParseSteps(lines []string) []Step {
	steps := make([]Step, len(lines))
	for i, line := range lines {
		steps[i] = ParseStep(line)
	}
	return steps
}

// StepLines returns each step as one line.
func StepLines(steps []Step) []string {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = step.String()
	}
	return lines
}

// uncapitalise leaves a first word such as "NFS" or "RoCE" as it is.
func uncapitalise(sentence string) string {
	word, _, _ := strings.Cut(sentence, " ")
	if word == "" || strings.ContainsFunc(word[1:], unicode.IsUpper) {
		return sentence
	}
	return strings.ToLower(word) + sentence[len(word):]
}
