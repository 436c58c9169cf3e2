package signature

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// Disguise is how redaction has changed the names in the facts.
type Disguise interface {
	// Code returns the stand-in for a code or for a signature's identifier.
	Code(declared string) string
	// Real returns what a string of the facts stands for.
	Real(redacted string) string
}

// Conceal changes a site's records so that they weigh redacted events as they did the real ones, and say
// nothing in the site's words. Those are left out whole, as prose can name a site in the plainest of words.
func Conceal(records []*Record, d Disguise) {
	for _, r := range records {
		if c := r.Condition; r.Declared {
			c.Code, c.Conceals = d.Code(c.Code), c.Code
			c.Summary = "The log has a message that the site's own rules know"
			c.Explanation, c.Fix = concealedMeaning, diagnosis.ParseSteps(concealedFix(len(c.Fix)))
		}
		for _, s := range r.Messages {
			s.disguise, s.standIn = d, d.Code(s.ID)
			s.Fix, s.Links, s.Detail = concealedFix(len(s.Fix)), nil, ""
			if s.Meaning != "" {
				s.Meaning = concealedMeaning
			}
			s.Condition = s.form()
			s.Title = s.Condition.Summary + subjectsOf(s.Title)
		}
	}
}

const concealedMeaning = "What the site's rules say of it is left out, as it may name the site."

func concealedFix(steps int) []string {
	if steps == 0 {
		return nil
	}
	return []string{"For the site's own advice, run the same command without --redact"}
}

// subjectsOf keeps of a title the placeholders that tell one finding from another.
func subjectsOf(title string) string {
	var kept []string
	for _, name := range []string{"device", "server"} {
		if strings.Contains(title, "{"+name) {
			kept = append(kept, "{"+name+"|no "+name+" named}")
		}
	}
	if kept == nil {
		return ""
	}
	return " (" + strings.Join(kept, ", ") + ")"
}

// realFields returns an event's fields as the site's patterns expect them.
func (s *Signature) realFields(fields map[string]string) map[string]string {
	if s.disguise == nil {
		return fields
	}
	plain := map[string]string{}
	for name, value := range fields {
		plain[s.disguise.Real(name)] = s.disguise.Real(value)
	}
	return plain
}
