// Package expect holds a site's own idea of a healthy host, and the checks that compare a host with it.
package expect

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/yamlfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
)

// formatVersion is the newest format that this program reads.
const formatVersion = 1

// Expectations is the content of an --expect file. The zero value expects nothing.
type Expectations struct {
	// Redactor is set if the facts to judge come from it.
	Redactor *redact.Redactor

	file       yamlfile.File
	declared   declarations
	conditions []*diagnosis.Condition
}

type declarations struct {
	Version int          `yaml:"version"`
	Ports   []*portRule  `yaml:"ports,omitempty"`
	Mounts  []*mountRule `yaml:"mounts,omitempty"`
	Accept  []*accepted  `yaml:"accept,omitempty"`
	// Runbook maps a code or a pattern of codes to a link, in which {code} and {layer} are replaced.
	Runbook map[string]string `yaml:"runbook,omitempty"`
}

// portRule speaks of the ports that it names or, if it names none, of those in use.
type portRule struct {
	Device       string   `yaml:"device,omitempty"`
	Port         int      `yaml:"port,omitempty"`
	Rate         linkRate `yaml:"rate,omitempty"`
	MTU          int      `yaml:"mtu,omitempty"`
	InterfaceMTU int      `yaml:"interface_mtu,omitempty"`
	Firmware     words    `yaml:"firmware,omitempty,flow"`
	// LeastBandwidth is for a traffic test through the port.
	LeastBandwidth bandwidth `yaml:"least_bandwidth,omitempty"`
}

// mountRule speaks of the mounts that it names or, if it names none, of all that were asked about.
type mountRule struct {
	Path           string    `yaml:"path,omitempty"`
	Options        options   `yaml:"options,omitempty"`
	LeastBandwidth bandwidth `yaml:"least_bandwidth,omitempty"`
}

type accepted struct {
	Code   string `yaml:"code"`
	Reason string `yaml:"reason"`
}

// Parse reads a file that may refer to the given conditions. Each mistake is reported as "name:line: what".
func Parse(name string, text []byte, conditions []*diagnosis.Condition) (*Expectations, error) {
	e := &Expectations{file: yamlfile.File{Name: name, Text: text}, conditions: conditions}
	var header struct {
		Version int            `yaml:"version"`
		Rest    map[string]any `yaml:",inline"`
	}
	if e.file.Decode(&header) == nil && header.Version > formatVersion {
		e.file.Mistake(yamlfile.Path{"version"}, "format %d needs a newer nfsrdma-doctor; this one reads format %d",
			header.Version, formatVersion)
		return nil, e.file.Err()
	}
	if err := e.file.Decode(&e.declared); err != nil {
		return nil, err
	}
	e.validatePorts()
	e.validateMounts()
	e.validateCodes()
	if err := e.file.Err(); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Expectations) validatePorts() {
	for i, rule := range e.declared.Ports {
		at := func(key string) yamlfile.Path { return yamlfile.Path{"ports", i, key} }
		if rule == nil {
			e.file.Mistake(at(""), "the entry is empty")
			continue
		}
		e.validatePatterns(at("device"), rule.Device)
		e.validatePatterns(at("firmware"), rule.Firmware...)
		if !slices.Contains([]int{0, 256, 512, 1024, 2048, 4096}, rule.MTU) {
			e.file.Mistake(at("mtu"),
				"an RDMA MTU is 256, 512, 1024, 2048 or 4096; for the interface's, write interface_mtu: %d", rule.MTU)
		}
		if rule.Port < 0 {
			e.file.Mistake(at("port"), "ports count from 1")
		}
		if rule.InterfaceMTU < 0 {
			e.file.Mistake(at("interface_mtu"), "an MTU cannot be negative")
		}
	}
}

func (e *Expectations) validateMounts() {
	for i, rule := range e.declared.Mounts {
		at := yamlfile.Path{"mounts", i, "path"}
		switch {
		case rule == nil:
			e.file.Mistake(at, "the entry is empty")
		case rule.Path == "":
		case !path.IsAbs(rule.Path):
			e.file.Mistake(at, "%q is no mount point: it must start with /", rule.Path)
		default:
			rule.Path = path.Clean(rule.Path)
			e.validatePatterns(at, rule.Path)
		}
	}
}

func (e *Expectations) validatePatterns(at yamlfile.Path, patterns ...string) {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			e.file.Mistake(at, "%q is a malformed pattern", pattern)
		}
	}
}

func (e *Expectations) validateCodes() {
	requireKnown := func(at yamlfile.Path, pattern string) {
		if len(condition.Matching(pattern, e.conditions)) == 0 {
			e.file.Mistake(at, "no finding has the code %q; 'nfsrdma-doctor explain' lists them", pattern)
		}
	}
	for i, a := range e.declared.Accept {
		if a == nil || a.Code == "" || strings.TrimSpace(a.Reason) == "" {
			e.file.Mistake(yamlfile.Path{"accept", i}, "an accepted finding needs a code and a reason")
			continue
		}
		requireKnown(yamlfile.Path{"accept", i, "code"}, a.Code)
	}
	for _, pattern := range e.runbookPatterns() {
		at, link := yamlfile.Path{"runbook", pattern}, e.declared.Runbook[pattern]
		requireKnown(at, pattern)
		if u, err := url.Parse(link); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			e.file.Mistake(at, "%q is not an http or https link", link)
		}
	}
}

// runbookPatterns puts the more particular first: a code, then "port.*", then "*".
func (e *Expectations) runbookPatterns() []string {
	patterns := slices.Sorted(maps.Keys(e.declared.Runbook))
	fixed := func(pattern string) int { return len(strings.ReplaceAll(pattern, "*", "")) }
	slices.SortStableFunc(patterns, func(a, b string) int {
		return cmp.Or(generality(a)-generality(b), fixed(b)-fixed(a))
	})
	return patterns
}

// codesOf keeps a pattern such as "traffic.*" to its layer, so that accepting it hides no fault of another
// layer to which a retired code has moved.
func (e *Expectations) codesOf(pattern string) []string {
	codes := condition.Matching(pattern, e.conditions)
	if !strings.HasSuffix(pattern, ".*") {
		return codes
	}
	return slices.DeleteFunc(codes, func(code string) bool { return !matches(pattern, code) })
}

// generality puts a code in use before a retired one, and both before a pattern.
func generality(pattern string) int {
	switch {
	case strings.ContainsAny(pattern, "*?["):
		return 2
	case condition.Successors(pattern) != nil:
		return 1
	}
	return 0
}

// Policy says which conditions the site accepts, and links them to its runbook.
func (e *Expectations) Policy() diagnosis.Policy {
	policy := diagnosis.Policy{Accepted: map[string]string{}, Runbook: map[string]string{}}
	// Backwards, so that the first entry that matches has the last word.
	for _, a := range slices.Backward(e.declared.Accept) {
		reason := strings.Join(strings.Fields(a.Reason), " ")
		if e.Redactor != nil { // Prose can name a site in the plainest of words.
			reason = "the site's reason is left out"
		}
		for _, code := range e.codesOf(a.Code) {
			policy.Accepted[code] = reason
		}
	}
	if e.Redactor != nil {
		return policy
	}
	for _, pattern := range slices.Backward(e.runbookPatterns()) {
		for _, code := range e.codesOf(pattern) {
			layer, _, _ := strings.Cut(code, ".")
			names := strings.NewReplacer("{code}", code, "{layer}", layer)
			policy.Runbook[code] = names.Replace(e.declared.Runbook[pattern])
		}
	}
	return policy
}

// quote cites the file as evidence.
func (e *Expectations) quote(at yamlfile.Path, text string) facts.Source {
	return facts.Source{Name: e.Redactor.File(e.file.Name), Line: e.file.Line(at), Text: text}
}

// names reports whether a pattern of the file matches a name in the facts.
func (e *Expectations) names(pattern, name string) bool {
	return matches(pattern, e.Redactor.Real(name))
}

func matches(pattern, name string) bool {
	matched, err := path.Match(pattern, name)
	return err == nil && matched
}
