package signature

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

// findCondition binds the record to the catalogue's condition, which for a retired code is its successor, or
// to one that an earlier record or this one declares.
func (r *Record) findCondition(earlier []*Record) {
	r.Condition = condition.ByCode(r.Code)
	if r.Condition != nil {
		return
	}
	i := slices.IndexFunc(earlier, func(e *Record) bool { return e != nil && e.Code == r.Code })
	if i >= 0 {
		r.Condition = earlier[i].Condition
		return
	}
	d := r.Defaults
	r.Declared = true
	r.Condition = &diagnosis.Condition{
		Code: r.Code, Summary: r.Summary, Explanation: d.Meaning, Fix: diagnosis.ParseSteps(d.Fix),
		Severity: d.Severity, Confidence: d.Confidence, Side: d.Side, Symptom: r.Symptom,
	}
}

// variant returns nil if the record's condition has none of that name.
func (r *Record) variant(name string) *diagnosis.Condition {
	for _, variant := range r.Condition.Variants() {
		if variant.VariantName == name {
			return variant
		}
	}
	return nil
}

// form returns the variant that the message names, with the words and links that a site gives it.
func (s *Signature) form() *diagnosis.Condition {
	c := cmp.Or(s.Record.variant(s.Variant), s.Record.Condition)
	if s.Meaning == "" && s.Fix == nil && s.Links == nil {
		return c
	}
	fix := slices.Clone(c.Fix)
	if s.Fix != nil {
		fix = diagnosis.ParseSteps(s.Fix)
	}
	for _, link := range s.Links {
		fix = append(fix, diagnosis.Step{Text: "See " + link})
	}
	return c.Variant("", diagnosis.Condition{Explanation: s.Meaning, Fix: fix})
}

// renamed returns the identifiers that a message may have now, if it was stored under a retired code.
// It kept its name. One that had none is named after the words of the retired code.
func renamed(id string) []string {
	code, name, named := strings.Cut(id, "/")
	var ids []string
	for _, successor := range condition.Successors(code) {
		if named {
			ids = append(ids, successor.Code+"/"+name)
			continue
		}
		_, words, _ := strings.Cut(code, ".")
		ids = append(ids, successor.Code+"/"+words, successor.Code)
	}
	return ids
}

// Conditions returns the catalogue's conditions, and those that the records declare.
func Conditions(records []*Record) []*diagnosis.Condition {
	all := condition.All()
	for _, r := range records {
		if r.Declared {
			all = append(all, r.Condition)
		}
	}
	return all
}

// Links returns what the records say of causes. A pattern takes only a fault for a cause, and a code
// in full takes a warning too.
func Links(records []*Record) []diagnosis.Link {
	all := Conditions(records)
	var links []diagnosis.Link
	for _, r := range records {
		own := r.Condition.Code
		for _, pattern := range r.CausedBy {
			for _, code := range condition.Matching(pattern, all) {
				links = append(links, diagnosis.Link{Cause: code, Effect: own, FaultsOnly: isPattern(pattern)})
			}
		}
		for _, pattern := range r.Explains {
			for _, code := range condition.Matching(pattern, all) {
				links = append(links, diagnosis.Link{Cause: own, Effect: code, FaultsOnly: isPattern(pattern)})
			}
		}
	}
	return links
}

func isPattern(text string) bool { return strings.ContainsAny(text, "*?[") }

// Explains reports whether the message's condition is declared as a direct cause of the other's.
func (s *Signature) Explains(effect *Signature) bool {
	return slices.Contains(effect.Condition.CausedBy, s.Record.Condition) ||
		anyMatches(s.Record.Explains, effect.Condition) || anyMatches(effect.Record.CausedBy, s.Condition)
}

func anyMatches(patterns []string, c *diagnosis.Condition) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.Contains(condition.Matching(pattern, []*diagnosis.Condition{c}), c.Code)
	})
}

// HasOwnAdvice reports whether a site wrote the explanation or the fix, whose placeholders are then the
// pattern's groups.
func (s *Signature) HasOwnAdvice() bool {
	return s.Meaning != "" || s.Fix != nil || condition.ByCode(s.Record.Code) == nil
}
