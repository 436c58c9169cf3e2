package parsers

import (
	"encoding/json"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/logcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/signature"
)

// Rules are the signatures of log messages: the built-in ones, and those of a site's file. The zero
// value has the built-in ones alone. Text must be read and judged by the same rules.
type Rules struct {
	file rulesFile
	site []*signature.Record
}

type rulesFile struct {
	Name string
	Text []byte
}

// LoadRules reads a site's signatures, which may refer to the codes of the given checks. The error
// has a line "name:line: what" for each mistake.
func LoadRules(name string, text []byte, checks []diagnosis.Check) (Rules, error) {
	codes := make([]string, len(checks))
	for i := range checks {
		codes[i] = checks[i].Code
	}
	site, err := signature.Load(name, text, codes)
	if err != nil {
		return Rules{}, err
	}
	return Rules{rulesFile{name, text}, site}, nil
}

// AddTo returns the checks together with those that judge log messages. A check that has a
// signature's code gains its messages, so call it once, with all other checks.
func (r Rules) AddTo(checks []diagnosis.Check) []diagnosis.Check {
	return logcheck.Add(checks, signature.NewCatalogue(r.site))
}

// MarshalJSON lets the rules travel to another process.
func (r Rules) MarshalJSON() ([]byte, error) { return json.Marshal(r.file) }

// UnmarshalJSON takes what MarshalJSON wrote.
func (r *Rules) UnmarshalJSON(data []byte) (err error) {
	if err = json.Unmarshal(data, &r.file); err == nil {
		r.site, err = signature.Decode(r.file.Name, r.file.Text)
	}
	return err
}
