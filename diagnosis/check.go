package diagnosis

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Check judges one thing. Its texts are the reference entry for its code, and its Severity, Side,
// Confidence, Explanation and Fix are the defaults of the findings that it reports.
type Check struct {
	// Code is stable and starts with the layer, as in "port.down".
	Code  string
	Layer Layer
	// Summary says in one line, with no host's names in it, what a finding with this code means.
	Summary     string
	Explanation string
	Fix         []string

	// Severity defaults to Fault, and Confidence to Likely.
	Severity   Severity
	Confidence Confidence
	// Side defaults to the side of the host that is being judged.
	Side Side

	// CausedBy lists the codes that would explain this finding, and Explains those that it would
	// explain. A pattern such as "port.*" takes only a fault for a cause. A code in full takes a
	// warning too, which then becomes as severe as its consequence.
	CausedBy []string
	Explains []string
	// Symptom marks a finding that names no cause, such as "not responding". It becomes the verdict
	// only if nothing else is as severe.
	Symptom bool

	// Accepted is a site's reason to put up with the check's findings. They are then information,
	// unless they explain one that is not accepted. Runbook is the site's page about them.
	Accepted string
	Runbook  string

	// PerHost runs the check once for each host, with no target. Other checks run once for each
	// target, and once without one if the host has none or is an NFS server.
	PerHost bool
	Run     func(*Pass)
}

var codeSyntax = regexp.MustCompile(`^[a-z]+\.[a-z0-9]+(-[a-z0-9]+)*$`)

// Validate reports every check that is malformed, shares its code, or refers to a code that is not
// among checks.
func Validate(checks []Check) error {
	var problems []error
	codes := make([]string, len(checks))
	for i, c := range checks {
		if slices.Contains(codes[:i], c.Code) {
			problems = append(problems, fmt.Errorf("%s: the code is used twice", c.Code))
		}
		codes[i] = c.Code
	}
	for _, c := range checks {
		if err := c.validate(); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", c.Code, err))
		}
		for _, pattern := range slices.Concat(c.CausedBy, c.Explains) {
			if !slices.ContainsFunc(codes, func(code string) bool { return matches(pattern, code) }) {
				problems = append(problems, fmt.Errorf("%s: %q matches no code", c.Code, pattern))
			}
		}
	}
	return errors.Join(problems...)
}

func (c *Check) validate() error {
	switch {
	case c.Layer.height() < 0:
		return fmt.Errorf("%q is not a layer", c.Layer)
	case !codeSyntax.MatchString(c.Code) || !strings.HasPrefix(c.Code, string(c.Layer)+"."):
		return fmt.Errorf("the code must look like %s.some-words", c.Layer)
	case c.Summary == "" || c.Explanation == "":
		return errors.New("it needs a summary and an explanation")
	case c.Severity != "" && c.Severity.weight() < 0:
		return fmt.Errorf("%q is not a severity", c.Severity)
	case c.Confidence != "" && c.Confidence.weight() < 0:
		return fmt.Errorf("%q is not a confidence", c.Confidence)
	case !slices.Contains([]Side{"", Client, Server, Fabric, UnknownSide}, c.Side):
		return fmt.Errorf("%q is not a side", c.Side)
	case len(c.Fix) == 0 && c.Severity != Info:
		return errors.New("it needs a fix")
	case c.Run == nil:
		return errors.New("it needs a function")
	}
	return nil
}

func matches(pattern, code string) bool {
	matched, err := path.Match(pattern, code)
	return err == nil && matched
}
