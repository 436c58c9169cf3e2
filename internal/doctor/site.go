package doctor

import (
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/expect"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/userfile"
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
		if site.Rules, err = parsers.LoadRules(files.Rules, text, codesOf(site.Checks())); err != nil {
			return Site{}, err
		}
	}
	if files.Expect != "" {
		text, err := userfile.Read(ctx, files.Expect)
		if err != nil {
			return Site{}, err
		}
		expected, err := expect.Parse(files.Expect, text, codesOf(site.Checks()))
		if err != nil {
			return Site{}, err
		}
		site.expected = *expected
	}
	return site, nil
}

func codesOf(checks []diagnosis.Check) []string {
	codes := make([]string, len(checks))
	for i, c := range checks {
		codes[i] = c.Code
	}
	return codes
}
