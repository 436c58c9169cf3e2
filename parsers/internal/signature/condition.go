package signature

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

// findCondition binds the record to the catalogue's condition, or to one that an earlier record or this
// one declares.
func (r *Record) findCondition(earlier []*Record) {
	r.Condition = condition.ByCode(r.Code)
	if r.Condition != nil {
		r.Code = r.Condition.Code
		return
	}
	if i := slices.IndexFunc(earlier, func(e *Record) bool { return e != nil && e.Code == r.Code }); i >= 0 {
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

// formOf returns the variant that the message names, with the words and links that it brings.
func (s *Signature) formOf(c *diagnosis.Condition) *diagnosis.Condition {
	for _, variant := range c.Variants() {
		if variant.VariantName == s.Variant {
			c = variant
		}
	}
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
		for _, pattern := range r.CausedBy {
			for _, code := range condition.Matching(pattern, all) {
				links = append(links, diagnosis.Link{Cause: code, Effect: r.Code, FaultsOnly: isPattern(pattern)})
			}
		}
		for _, pattern := range r.Explains {
			for _, code := range condition.Matching(pattern, all) {
				links = append(links, diagnosis.Link{Cause: r.Code, Effect: code, FaultsOnly: isPattern(pattern)})
			}
		}
	}
	return links
}

func isPattern(text string) bool { return strings.ContainsAny(text, "*?[") }

// Explains reports whether the message's condition is declared as a direct cause of the other's.
func (s *Signature) Explains(effect *Signature) bool {
	return slices.Contains(effect.Condition.CausedBy, s.Record.Condition) ||
		slices.ContainsFunc(s.Record.Explains, func(code string) bool {
			return code == effect.Record.Code || slices.Contains(condition.Successors(code), effect.Record.Condition)
		})
}
