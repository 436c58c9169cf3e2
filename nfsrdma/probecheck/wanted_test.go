package probecheck

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

// fares gives 4.2 and 3 their failures, which may be nil.
func fares(four, three *facts.CallFailure) change {
	return func(t *facts.Target) {
		t.Probe.Versions = []facts.ExportAccess{{Version: "4.2", Failure: four}, {Version: "3", Failure: three}}
	}
}

func takes(flavours ...string) change { return func(t *facts.Target) { t.Probe.Flavours = flavours } }

func mountdEnds(operation string, how facts.Attempt) change {
	failure := *how.Failure
	failure.Operation = operation
	return func(t *facts.Target) { t.Probe.Mountd = &facts.Attempt{Failure: &failure} }
}

func TestWantedMounts(t *testing.T) {
	var (
		noEntry  = facts.CallFailure{Operation: "LOOKUP", NFSStatus: 2}
		noMount  = facts.CallFailure{Operation: "MNT", NFSStatus: 13}
		denied   = facts.CallFailure{Operation: "FSINFO", NFSStatus: 13}
		wrongSec = facts.CallFailure{NFSStatus: 10016, Obstacle: "Kerberos or TLS"}
		delay    = facts.CallFailure{NFSStatus: 10008, Obstacle: "later"}
		off      = facts.CallFailure{NFSStatus: 10021}
		hidden   = facts.CallFailure{Operation: "MNT", TimedOut: true, Obstacle: "no mountd"}
	)
	atRoot := func(t *facts.Target) { t.Probe.V4Path = "/" }
	bare := func(t *facts.Target) { t.Export, t.Probe.ExportOverRDMA, t.Probe.ExportOverTCP = "", nil, nil }
	listed := func(t *facts.Target) {
		t.Probe.Offered = &facts.ExportList{Exports: []facts.OfferedExport{{Path: "/srv/a"}}}
	}
	offOverRDMA := func(t *facts.Target) { t.Probe.ExportOverRDMA = &facts.ExportAccess{Version: "4.0", Failure: &off} }

	for name, c := range map[string]struct {
		options    string
		gssd       bool
		changes    []change
		want, says string
	}{
		"all versions work":     {changes: also(fares(nil, nil)), want: "ok", says: "NFSv4.2 and 3 over RDMA"},
		"one is off":            {changes: also(fares(&off, nil)), want: "ok", says: "NFSv4.2 not offered"},
		"mountd is firewalled":  {changes: also(fares(nil, &hidden)), want: "ok", says: "no mountd"},
		"fsid=0":                {changes: also(fares(&noEntry, nil), atRoot), want: "warning nfs.export-missing", says: "mount 192.0.2.1:/ "},
		"fsid=0, NFSv4 wanted":  {changes: also(exportFails(noEntry), fares(&noEntry, nil), atRoot), want: "fault nfs.export-missing", says: "fsid=0"},
		"NFSv4's path in NFSv3": {changes: also(exportFails(noMount), fares(nil, &noMount)), want: "fault nfs.export-missing", says: "vers=4.2"},
		"over TCP only":         {changes: also(offOverRDMA), want: "fault nfs.version-unsupported", says: "vers=4.0"},

		"Kerberos, no gssd":   {changes: also(exportFails(wrongSec), takes("krb5p")), want: "fault nfs.export-denied", says: "rpc.gssd and /etc/krb5.keytab"},
		"Kerberos, with gssd": {gssd: true, changes: also(exportFails(wrongSec), takes("krb5p")), want: "unknown", says: "sec=krb5p"},
		"another flavour":     {options: "sec=krb5", changes: also(takes("sys")), want: "fault nfs.export-denied", says: "with sec=sys"},
		"either flavour":      {options: "sec=krb5:sys", want: "ok"},
		"TLS":                 {changes: also(exportFails(wrongSec), takes("sys")), want: "fault nfs.export-denied", says: "xprtsec"},
		"TLS in NFSv3":        {changes: also(exportFails(denied), fares(&wrongSec, &denied), takes("sys")), want: "fault nfs.export-denied", says: "xprtsec"},

		"mountd has died":      {changes: also(exportFails(delay), mountdEnds("EXPORT", tcpRefused)), want: "fault nfs.export-failed", says: "restart nfs-mountd"},
		"NFSv3 without mountd": {changes: also(exportFails(hidden), mountdEnds("rpcbind", tcpSilent)), want: "fault nfs.export-failed", says: "port 111"},
		"mistyped, no mountd":  {changes: also(exportFails(noEntry), mountdEnds("EXPORT", tcpRefused)), want: "fault nfs.export-missing"},
		"put off":              {changes: also(exportFails(delay)), want: "warning nfs.server-defers"},

		"a server alone":          {changes: also(bare, listed), want: "ok", says: "/srv/a everyone"},
		"a server without a list": {changes: also(bare, mountdEnds("rpcbind", tcpSilent)), want: "unknown"},
	} {
		target := healthy()
		target.Wanted = &facts.WantedMount{Options: nfstext.Options(c.options)}
		for _, change := range c.changes {
			change(target)
		}
		host := &facts.Host{Targets: []facts.Target{*target}}
		host.Client.Security = facts.ClientSecurity{GSSD: &c.gssd, Keytab: &c.gssd}
		report := diagnosis.Judge(Checks(), host)
		got := strings.TrimSpace(fmt.Sprint(report.Verdict.Status, " ", report.Verdict.Code))
		if text := fmt.Sprint(report.Findings, report.Layers, report.Tables); got != c.want || !strings.Contains(text, c.says) {
			t.Errorf("%s: got %s, want %s that says %q:\n%s", name, got, c.want, c.says, text)
		}
	}
}

func TestOnlyLinuxHasRPCMountd(t *testing.T) {
	for maker, want := range map[facts.Maker]string{
		facts.LinuxNFSD: "its rpc.mountd has died",
		facts.Ganesha:   "its mount service (mountd) has died",
		"":              "its mount service (mountd) has died",
	} {
		target := healthy()
		exportFails(facts.CallFailure{TimedOut: true})(target)
		mountdEnds("EXPORT", tcpRefused)(target)
		target.Probe.Maker = maker
		got := diagnosis.Judge(Checks(), &facts.Host{Targets: []facts.Target{*target}}).Verdict.Summary
		if !strings.HasSuffix(got, want) {
			t.Errorf("%q: got %q", maker, got)
		}
	}
}
