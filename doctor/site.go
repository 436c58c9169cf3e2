package doctor

import (
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/expect"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/userfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// Site is what a site knows of its own hosts. The zero value knows nothing.
type Site struct {
	// Rules has the built-in signatures too.
	Rules    parsers.Rules
	expected expect.Expectations
}

// SiteFiles names the files that a Site is read from. Each may be empty.
type SiteFiles struct {
	Expect, Rules string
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
	return site, nil
}

// Policy is what the site's files say about conditions.
func (s Site) Policy() diagnosis.Policy {
	policy := s.expected.Policy()
	policy.Links = s.Rules.Links()
	return policy
}
