package parsers

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/logcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/signature"
)

// Rules are the signatures of log messages: the built-in ones, and those of a site's file. The zero
// value has the built-in ones alone. Text must be read and judged by the same rules.
type Rules struct {
	text []byte
	site []*signature.Record
}

// LoadRules reads a site's signatures, which may refer to the given codes. The error
// has a line "name:line: what" for each mistake.
func LoadRules(name string, text []byte, codes []string) (Rules, error) {
	site, err := signature.Load(name, text, codes)
	if err != nil {
		return Rules{}, err
	}
	return Rules{slices.Clone(text), site}, nil
}

// AddTo returns the checks together with those that judge log messages. A check that has a
// signature's code gains its messages, so call it once, with all other checks.
func (r Rules) AddTo(checks []diagnosis.Check) []diagnosis.Check {
	return logcheck.Add(checks, signature.NewCatalogue(r.site))
}

// Message is a line that leads to a finding, and what that finding then says.
type Message struct {
	Example string `json:"example"`
	// Meaning is empty where the check's explanation says it all.
	Meaning string `json:"meaning,omitempty"`
}

// Messages returns an example of each signature, by code.
func (r Rules) Messages() map[string][]Message {
	byCode := map[string][]Message{}
	for _, record := range signature.NewCatalogue(r.site).Records {
		for _, s := range record.Messages {
			m := Message{Example: strings.TrimSpace(s.Example)}
			if s.Kernels != nil {
				m.Meaning = signature.Fill(s.Title, map[string]string{"kernel": "from " + s.Kernels.From + " on"})
			} else if s.Meaning != record.Defaults.Meaning {
				m.Meaning = signature.Fill(s.Meaning, nil)
			}
			byCode[record.Code] = append(byCode[record.Code], m)
		}
	}
	return byCode
}

// MarshalText returns the site's file, so that the rules can travel to another process.
func (r Rules) MarshalText() ([]byte, error) { return slices.Clone(r.text), nil }

// UnmarshalText is [LoadRules] for a file that may refer to any code.
func (r *Rules) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*r = Rules{}
		return nil
	}
	site, err := signature.Reload(text)
	if err == nil {
		*r = Rules{slices.Clone(text), site}
	}
	return err
}
