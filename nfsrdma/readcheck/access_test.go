package readcheck

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func wantFinding(t *testing.T, report *diagnosis.Report, code string, severity diagnosis.Severity, words string) {
	t.Helper()
	for _, f := range report.Findings {
		if f.Code == code && f.Severity == severity && strings.Contains(f.Title, words) {
			return
		}
	}
	t.Errorf("want %s (%s) with %q, got %+v", code, severity, words, report.Findings)
}

func TestTheCausesOfADenialAreToldApart(t *testing.T) {
	const denied, write = "nfs.permission-denied", facts.MayWrite | facts.MaySearch
	root, bob, alice := facts.Caller{}, facts.Caller{UID: 1501, GID: 1501}, facts.Caller{UID: 1500, GID: 1500}
	for group := uint32(3001); group <= 3020; group++ {
		alice.Groups = append(alice.Groups, group)
	}
	nothing, yes, no := new(facts.Permission(0)), new(true), new(false)
	for name, c := range map[string]struct {
		denial   facts.Denial
		code     string
		severity diagnosis.Severity
		words    string
	}{
		"root may not read": {
			facts.Denial{Caller: root, Wanted: facts.MayRead, Mode: 0o700, Granted: nothing},
			denied, diagnosis.Warning, "(root_squash)"},
		"root may not write": {
			facts.Denial{Caller: root, Wanted: write, Mode: 0o755, Granted: nothing, ReadOnly: no},
			denied, diagnosis.Info, "(root_squash)"},
		"read-only": {
			facts.Denial{Caller: root, Wanted: write, Mode: 0o755, Granted: nothing, ReadOnly: yes},
			"nfs.read-only", diagnosis.Info, "/export read-only"},
		"server not asked": {
			facts.Denial{Caller: root, Wanted: write, Mode: 0o755},
			denied, diagnosis.Info, "root_squash, or is read-only"},
		"mode": {
			facts.Denial{Caller: bob, Wanted: facts.MaySearch, Mode: 0o770, Group: 3020, Granted: nothing},
			denied, diagnosis.Warning, "0770"},
		"the owner's bits bind the owner": {
			facts.Denial{Caller: bob, Wanted: facts.MayRead, Mode: 0o077, Owner: 1501, Granted: nothing},
			denied, diagnosis.Warning, "mode is 0077"},
		"seventeenth group": {
			facts.Denial{Caller: alice, Wanted: write, Mode: 0o775, Group: 3017},
			denied, diagnosis.Warning, "3017 is number 17"},
		"sixteenth group": {
			facts.Denial{Caller: alice, Wanted: facts.MayRead, Mode: 0o770, Group: 3016, Granted: nothing},
			denied, diagnosis.Warning, "though the mode 0770"},
		"a later group in an ACL": {
			facts.Denial{Caller: alice, Wanted: facts.MayRead, Mode: 0o770, Granted: nothing, LaterGroupsHelp: yes},
			denied, diagnosis.Warning, "beyond the 16"},
		"the server has its own list of groups": {
			facts.Denial{Caller: alice, Wanted: facts.MayRead, Mode: 0o770, Group: 3020, Granted: nothing, LaterGroupsHelp: no},
			denied, diagnosis.Warning, "though the mode 0770"},
		"the client refuses": {
			facts.Denial{Caller: bob, Wanted: facts.MayRead, Mode: 0o755, Granted: new(facts.MayRead)},
			denied, diagnosis.Warning, "192.0.2.1 allows"},
	} {
		t.Run(name, func(t *testing.T) {
			c.denial.Path = "/mnt/ib/project"
			report := judge(func(_ *facts.Target, v *facts.Verification) { v.Denial = &c.denial })
			wantFinding(t, report, c.code, c.severity, c.words)
		})
	}
}

func TestNobodyIsExplained(t *testing.T) {
	for localDomain, words := range map[string]string{"lab.example": "is lab.example", "EXAMPLE.org": "alice", "": "none"} {
		report := judge(func(_ *facts.Target, v *facts.Verification) {
			v.Unmapped = &facts.UnmappedOwner{Path: "/mnt/ib", Name: "alice", Domain: "example.org", LocalDomain: localDomain}
		})
		wantFinding(t, report, "nfs.id-mapping", diagnosis.Warning, words)
	}
}
