package signature

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/yamlfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/keyword"
)

// decode reads records and derives their keywords. It checks only what using them depends on.
func decode(name string, text []byte) ([]*Record, error) {
	var records []*Record
	m := mistakes{&yamlfile.File{Name: name, Text: text}}
	if err := m.Decode(&records); err != nil {
		return nil, err
	}
	for i, r := range records {
		if r == nil || slices.Contains(r.Messages, nil) {
			m.add(place{record: i}, "", "an entry of the list is empty")
			continue
		}
		r.findCondition(records[:i])
		if d := r.Defaults; d.Pattern != "" || d.Frames != "" || d.From != nil {
			r.Messages, r.inline = append(r.Messages, &d), &d
		}
		for j, s := range r.Messages {
			s.inherit(r)
			if err := s.deriveKeywords(); err != nil {
				m.add(r.placeOf(i, j), "pattern", "%v", err)
			}
		}
	}
	return records, m.Err()
}

func (s *Signature) deriveKeywords() error {
	if s.Pattern == "" {
		return nil
	}
	re, err := syntax.Parse(expand(s.Pattern), syntax.Perl)
	if err != nil {
		return err
	}
	s.keywords = requiredLiterals(re)
	if shortest(s.keywords) < keyword.Shortest {
		return fmt.Errorf("every match must contain %d fixed characters in a row, in fixed case", keyword.Shortest)
	}
	return nil
}

// Load reads and checks a file of records. They may refer to each other, to the built-in ones, and
// to any condition. Each mistake is reported as "name:line: what".
func Load(name string, text []byte) ([]*Record, error) {
	records, err := decode(name, text)
	if err != nil {
		return nil, err
	}
	v := validation{mistakes{&yamlfile.File{Name: name, Text: text}}, NewCatalogue(records), Conditions(records)}
	for i, r := range records {
		v.record(place{record: i}, r)
		for j, s := range r.Messages {
			v.signature(r.placeOf(i, j), s)
		}
	}
	return records, v.Err()
}

// place is a record, or a message in it, by their indexes.
type place struct {
	record  int
	message *int
}

func (r *Record) placeOf(record, message int) place {
	if r.Messages[message] == r.inline {
		return place{record: record}
	}
	return place{record, &message}
}

type mistakes struct{ *yamlfile.File }

func (m mistakes) add(at place, key, format string, args ...any) {
	path := yamlfile.Path{at.record}
	if at.message != nil {
		path = append(path, "messages", *at.message)
	}
	m.Mistake(append(path, key), format, args...)
}

type validation struct {
	mistakes
	catalogue  *Catalogue
	conditions []*diagnosis.Condition
}

func (v *validation) record(at place, r *Record) {
	d := r.Defaults
	if !v.terms(at, &d) {
		return
	}
	switch err := r.Condition.Validate(); {
	case r.Declared && (r.Code == "" || r.Summary == "" || d.Meaning == ""):
		v.add(at, "", "a record needs a code, a summary and a meaning")
	case err != nil:
		v.add(at, "", "%s: %v", r.Code, err)
	case len(r.Messages) == 0:
		v.add(at, "", "a record needs a pattern or messages")
	}
	for key, references := range map[string][]string{"caused_by": r.CausedBy, "explains": r.Explains} {
		for _, reference := range references {
			if len(condition.Matching(reference, v.conditions)) == 0 {
				v.add(at, key, "%q matches no code", reference)
			}
		}
	}
}

func (v *validation) signature(at place, s *Signature) {
	ways := 0
	for _, given := range []bool{s.Pattern != "", s.Frames != "", s.From != nil} {
		if given {
			ways++
		}
	}
	switch {
	case ways != 1:
		v.add(at, "", "a message needs exactly one of pattern, frames and from")
	case v.catalogue.ByID(s.ID) != s:
		v.add(at, "name", "%s is defined twice: give each message a name of its own", s.ID)
	case s.Variant != "" && s.Record.variant(s.Variant) == nil:
		v.add(at, "variant", "%s has no variant called %q", s.Record.Code, s.Variant)
	case s.Example == "":
		v.add(at, "", "a message needs an example")
	}
	if s != s.Record.inline {
		v.terms(at, s)
	}
	v.references(at, s)
	compiles := v.compiles(at, "frames", expand(s.Pattern+s.Frames)) && v.compiles(at, "unless", expand(s.Unless))
	for _, pattern := range s.Where {
		compiles = compiles && v.compiles(at, "where", pattern) && v.compiles(at, "where", whole(pattern))
	}
	if compiles {
		v.texts(at, s)
	}
}

func (v *validation) compiles(at place, key, pattern string) bool {
	_, err := regexp.Compile(pattern)
	if err != nil {
		v.add(at, key, "%v", err)
	}
	return err == nil
}

// terms reports whether the keys that take one of a few words have one.
func (v *validation) terms(at place, s *Signature) bool {
	k := s.Kernels
	if k != nil && (len(k.Fixed) == 0 || isNoVersion(k.From) || slices.ContainsFunc(k.Fixed, isNoVersion)) {
		v.add(at, "kernels", "kernels needs versions in from and fixed")
	}
	return oneOf(v, at, "severity", s.Severity, diagnosis.Info, diagnosis.Warning, diagnosis.Fault) &&
		oneOf(v, at, "confidence", s.Confidence, diagnosis.Certain, diagnosis.Likely, diagnosis.Possible) &&
		oneOf(v, at, "side", s.Side, diagnosis.Client, diagnosis.Server, diagnosis.Fabric, diagnosis.UnknownSide) &&
		oneOf(v, at, "role", s.Role, facts.RoleClient, facts.RoleServer)
}

func oneOf[T ~string](v *validation, at place, key string, value T, allowed ...T) bool {
	ok := value == "" || slices.Contains(allowed, value)
	if !ok {
		v.add(at, key, "%s is %q, and must be one of %v", key, value, allowed)
	}
	return ok
}

func (v *validation) references(at place, s *Signature) {
	for key, references := range map[string][]string{"from": s.From, "along_with": s.AlongWith} {
		for _, reference := range references {
			isMeant := func(other *Signature) bool { return other.Is(reference) }
			if !slices.ContainsFunc(v.catalogue.Signatures, isMeant) {
				v.add(at, key, "no message is called %q", reference)
			}
		}
	}
	if s.RecoveredBy != "" && v.catalogue.ByID(s.RecoveredBy) == nil {
		v.add(at, "recovered_by", "no message is called %q", s.RecoveredBy)
	}
}

func (v *validation) texts(at place, s *Signature) {
	pattern := s.compiled().main
	matchesExample := slices.ContainsFunc(strings.Split(s.Example, "\n"), pattern.MatchString)
	// The example of a message that the parser puts together from several lines is those lines.
	if s.Pattern != "" && s.Example != "" && !matchesExample && !strings.Contains(s.Example, "\n") {
		v.add(at, "example", "the pattern does not match the example")
	}
	var fields []string
	if s.From == nil {
		ofTraces := []string{"kind", "top", "callee", "innermost", "side", "operation", "fault"}
		fields = slices.Concat([]string{"device", "kernel"}, ofTraces, pattern.SubexpNames())
	}
	byKey := map[string][]string{"title": {s.Title}, "detail": {s.Detail}, "meaning": {s.Meaning}, "fix": s.Fix}
	for key, texts := range byKey {
		for _, text := range texts {
			if err := diagnosis.CheckPlaceholders(text, fields); err != nil {
				v.add(at, key, "%v", err)
			}
		}
	}
}
