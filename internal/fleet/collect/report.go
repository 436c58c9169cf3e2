package collect

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

var (
	errInvalid    = errors.New("its report is not valid JSON")
	errNoReport   = errors.New("its JSON is no report of nfsrdma-doctor")
	errComparison = errors.New("it is the output of fleet, and no host's report")
)

// unread stands in for a part of a report that comparing has no use for.
type unread struct{ present bool }

func (u *unread) UnmarshalJSON([]byte) error {
	u.present = true
	return nil
}

func decodeReport(object []byte) (*diagnosis.Report, error) {
	var decoded struct {
		diagnosis.Report
		Layers       unread `json:"layers"`
		Checks       unread `json:"checks"`
		Tables       unread `json:"tables"`
		Measurements unread `json:"measurements"`
		Groups       unread `json:"groups"`
	}
	err := json.Unmarshal(object, &decoded)
	_, invalid := errors.AsType[*json.SyntaxError](err)
	switch status := decoded.Verdict.Status; {
	case invalid:
		return nil, errInvalid
	case decoded.Schema > diagnosis.Schema:
		return nil, fmt.Errorf("its report has schema %d, which needs a newer nfsrdma-doctor here", decoded.Schema)
	case decoded.Groups.present:
		return nil, errComparison
	case err != nil && (decoded.Schema > 0 || status != ""):
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s cannot be a %s", strings.TrimPrefix(wrong.Field, "Report."), wrong.Value)
		}
		return nil, fmt.Errorf("its report was altered: %.200s", err.Error())
	case decoded.Schema < 1 || status.ExitCode() == diagnosis.StatusUnknown.ExitCode() && status != diagnosis.StatusUnknown:
		return nil, errNoReport
	}
	upgrade(&decoded.Report)
	return &decoded.Report, nil
}

// upgrade gives an earlier release's report today's codes and steps, so that hosts with one fault form
// one group whichever release they run.
func upgrade(r *diagnosis.Report) {
	r.Verdict.Code, r.Verdict.Layer = successor(r.Verdict.Code, r.Verdict.Layer)
	for i := range r.Findings {
		f := &r.Findings[i]
		code, layer := successor(diagnosis.Code(f.Code), f.Layer)
		f.Code, f.Layer = string(code), layer
		f.CausedBy, _ = successor(f.CausedBy, "")
		if f.Steps == nil {
			f.Steps = diagnosis.ParseSteps(f.Fix)
		}
	}
}

// successor changes only a retired code.
func successor(code diagnosis.Code, layer diagnosis.Layer) (diagnosis.Code, diagnosis.Layer) {
	if now := condition.Successors(string(code)); now != nil {
		return diagnosis.Code(now[0].Code), now[0].Layer()
	}
	return code, layer
}

var hostField = pattern(`^\{[^{]*?"host": ?"([^"\\]+)"`)

// hostIn finds the host's name at the start of a report that cannot be decoded.
func hostIn(object []byte) string {
	if parts := hostField().FindSubmatch(object[:min(len(object), 1000)]); parts != nil {
		return string(parts[1])
	}
	return ""
}
