package parsers

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// Rules are the signatures of log messages: the built-in ones, and those of a site's file. The zero
// value has the built-in ones alone. Text must be read and judged by the same rules.
type Rules struct {
	text []byte
	site []*signature.Record
}

// LoadRules reads a site's signatures. The error has a line "name:line: what" for each mistake.
func LoadRules(name string, text []byte) (Rules, error) {
	site, err := signature.Load(name, text)
	if err != nil {
		return Rules{}, err
	}
	return Rules{slices.Clone(text), site}, nil
}

// Conceal makes the rules, and every copy of them, fit for redacted facts.
func (r Rules) Conceal(d signature.Disguise) { signature.Conceal(r.site, d) }

// Catalogue returns the site's signatures together with the built-in ones.
func (r Rules) Catalogue() *signature.Catalogue { return signature.NewCatalogue(r.site) }

// Conditions returns the built-in conditions and those that the site declares.
func (r Rules) Conditions() []*diagnosis.Condition { return signature.Conditions(r.site) }

// Links returns the causes that the site declares.
func (r Rules) Links() []diagnosis.Link { return signature.Links(r.site) }

// Message is a line that leads to a finding, and what that finding then says.
type Message struct {
	Example string `json:"example"`
	// Meaning is empty where the condition's explanation says it all.
	Meaning string `json:"meaning,omitempty"`
}

// Messages returns an example of each signature, by code.
func (r Rules) Messages() map[string][]Message {
	byCode := map[string][]Message{}
	for _, record := range r.Catalogue().Records {
		for _, s := range record.Messages {
			m := Message{Example: strings.TrimSpace(s.Example)}
			if s.Kernels != nil {
				m.Meaning = diagnosis.Names{"kernel": "from " + s.Kernels.From + " on"}.Fill(s.Title)
			} else {
				m.Meaning = diagnosis.Names{}.Fill(ownMeaning(s))
			}
			code := s.Condition.Code
			byCode[code] = append(byCode[code], m)
		}
	}
	return byCode
}

func ownMeaning(s *signature.Signature) string {
	if s.Condition.Explanation == s.Record.Condition.Explanation {
		return s.Detail
	}
	return strings.TrimSpace(s.Detail + " " + s.Condition.Explanation)
}

// MarshalText returns the site's file, so that the rules can travel to another process.
func (r Rules) MarshalText() ([]byte, error) { return slices.Clone(r.text), nil }

// UnmarshalText is [LoadRules].
func (r *Rules) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*r = Rules{}
		return nil
	}
	loaded, err := LoadRules("rules", text)
	if err == nil {
		*r = loaded
	}
	return err
}
