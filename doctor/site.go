package doctor

import (
	"bytes"
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/expect"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/userfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet/collect"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
)

// Site is what a site knows of its own hosts. The zero value knows nothing.
type Site struct {
	// Rules has the built-in signatures too.
	Rules    parsers.Rules
	expected expect.Expectations
	// baseline may be nil.
	baseline *expect.Baseline
	// redactor is nil unless the site is to judge redacted facts.
	redactor *redact.Redactor
}

// SiteFiles names the files that a Site is read from. Each may be empty.
type SiteFiles struct {
	Expect, Rules, Baseline string
}

// LoadSite reads the files. It does not hang if they lie on a dead mount.
func LoadSite(ctx context.Context, files SiteFiles) (Site, error) {
	return LoadRedactedSite(ctx, files, nil)
}

// LoadRedactedSite is [LoadSite] for the facts that come from a redactor, if that is not nil. The site gives
// them the verdict of the real ones, and adds none of its own names to the report.
func LoadRedactedSite(ctx context.Context, files SiteFiles, redactor *redact.Redactor) (Site, error) {
	site := Site{redactor: redactor}
	if files.Rules != "" { // first, since the expectations may accept a rule's code
		text, err := userfile.Read(ctx, files.Rules)
		if err != nil {
			return Site{}, err
		}
		if site.Rules, err = parsers.LoadRules(files.Rules, text); err != nil {
			return Site{}, err
		}
		if redactor != nil {
			site.Rules.Conceal(redactor)
		}
	}
	if files.Expect != "" {
		text, err := userfile.Read(ctx, files.Expect)
		if err != nil {
			return Site{}, err
		}
		expected, err := expect.Parse(files.Expect, text, site.Rules.Conditions())
		if err != nil {
			return Site{}, err
		}
		site.expected = *expected
		site.expected.Redactor = redactor
	}
	if files.Baseline != "" {
		return site.withBaseline(ctx, files.Baseline)
	}
	return site, nil
}

func (s Site) withBaseline(ctx context.Context, name string) (Site, error) {
	const largest = 16 << 20
	content, err := userfile.ReadUpTo(ctx, name, largest)
	if err != nil {
		return Site{}, err
	}
	report, err := collect.One(ctx, name, bytes.NewReader(content), s.Judge)
	if err != nil {
		return Site{}, err
	}
	s.baseline = &expect.Baseline{Name: name, Report: report, Redactor: s.redactor}
	return s, nil
}

// Policy is what the site's files say about conditions.
func (s Site) Policy() diagnosis.Policy {
	policy := s.expected.Policy()
	policy.Links = s.Rules.Links()
	return policy
}
