package collect

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

var (
	errInvalid    = errors.New("its report is not valid JSON")
	errAltered    = errors.New("its report was altered")
	errNoReport   = errors.New("its JSON is no report of nfsrdma-doctor")
	errComparison = errors.New("it is the output of fleet, and no host's report")
)

// unread stands in for a part of a report that comparing has no use for.
type unread struct{ present bool }

func (u *unread) UnmarshalJSON([]byte) error {
	u.present = true
	return nil
}

func decodeReport(object []byte, whole bool) (*diagnosis.Report, error) {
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
		return nil, fmt.Errorf("%w: %.200s", errAltered, err.Error())
	case decoded.Schema < 1 ||
		status.ExitCode() == diagnosis.StatusUnknown.ExitCode() && status != diagnosis.StatusUnknown:
		return nil, errNoReport
	}
	if whole && json.Unmarshal(object, &decoded.Report) != nil {
		return nil, errAltered
	}
	upgrade(&decoded.Report)
	return &decoded.Report, nil
}

// upgrade gives an earlier release's report today's codes and steps, so that hosts with one fault form
// one group whichever release they run.
func upgrade(r *diagnosis.Report) {
	if c := condition.ByCode(string(r.Verdict.Code)); c != nil {
		r.Verdict.Code, r.Verdict.Layer = diagnosis.Code(c.Code), c.Layer()
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		if c := condition.ByCode(f.Code); c != nil {
			f.Code, f.Layer = c.Code, c.Layer()
		}
		if f.Steps == nil {
			f.Steps = diagnosis.ParseSteps(f.Fix)
		}
	}
}

var hostField = lazy.Regexp(`^\{[^{]*?"host": ?"([^"\\]+)"`)

// hostIn finds the host's name at the start of a report that cannot be decoded.
func hostIn(object []byte) string {
	if parts := hostField().FindSubmatch(object[:min(len(object), 1000)]); parts != nil {
		return string(parts[1])
	}
	return ""
}
