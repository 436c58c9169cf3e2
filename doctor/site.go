package doctor

import (
	"bytes"
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/expect"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/userfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet/collect"
)

// Site is what a site knows of its own hosts. The zero value knows nothing.
type Site struct {
	// Rules has the built-in signatures too.
	Rules    parsers.Rules
	expected expect.Expectations
	// baseline may be nil.
	baseline *expect.Baseline
}

// SiteFiles names the files that a Site is read from. Each may be empty.
type SiteFiles struct {
	Expect, Rules, Baseline string
}

// LoadSite reads the files. It does not hang if they lie on a dead mount.
func LoadSite(ctx context.Context, files SiteFiles) (Site, error) {
	var site Site
	if files.Rules != "" { // first, since the expectations may accept a rule's code
		text, err := userfile.Read(ctx, files.Rules)
		if err != nil {
			return Site{}, err
		}
		if site.Rules, err = parsers.LoadRules(files.Rules, text); err != nil {
			return Site{}, err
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
	s.baseline = &expect.Baseline{Name: name, Report: report}
	return s, nil
}

// Policy is what the site's files say about conditions.
func (s Site) Policy() diagnosis.Policy {
	policy := s.expected.Policy()
	policy.Links = s.Rules.Links()
	return policy
}
