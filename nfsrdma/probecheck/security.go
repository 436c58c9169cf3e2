package probecheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
)

func isKerberos(flavour string) bool { return strings.HasPrefix(flavour, "krb5") }

func isPlain(flavour string) bool { return flavour == "sys" || flavour == "none" || flavour == "null" }

func absent(thing *bool) bool { return thing != nil && !*thing }

func wrongSec(a facts.ExportAccess) bool {
	return a.Failure != nil && nfs.Status(a.Failure.NFSStatus) == nfs.ErrWrongSec
}

// judgeSecurity reports whether Kerberos or TLS decides what becomes of a wanted mount, and says how.
func (p probed) judgeSecurity(access *facts.ExportAccess) bool {
	wanted := p.Target.Wanted
	if wanted == nil {
		return false
	}
	// NFSv3 has no status for it, and says ACCES.
	deniedInV3 := access.Failure != nil && nfs.Status(access.Failure.NFSStatus) == nfs.ErrAccess
	refused := wrongSec(*access) || deniedInV3 && slices.ContainsFunc(p.Versions, wrongSec)
	if !refused && !reached(access) {
		return false
	}
	var named []string
	if sec := wanted.Options["sec"]; sec != "" {
		named = strings.Split(sec, ":")
	}
	taken := func(flavour string) bool { return slices.Contains(p.Flavours, flavour) }
	onlyKerberos := named != nil && !slices.ContainsFunc(named, isPlain)

	f := diagnosis.Sighting{Evidence: append(p.wantedSources(), p.versionEvidence()...)}
	flavours := strings.Join(p.Flavours, ":")
	if flavours != "" {
		f.Evidence = append(f.Evidence, line("the export takes sec=%s", flavours))
	}
	switch {
	case refused && taken("sys"): // So it is the connection that the server objects to.
		p.reportTLS(f)
	case named != nil && p.Flavours != nil && !taken("none") && !slices.ContainsFunc(named, taken):
		f.Condition, f.Names = condition.ExportWantsOtherFlavour, diagnosis.Names{"flavour": p.Flavours[0]}
		f.Title = fmt.Sprintf("%s takes sec=%s, and the mount asks for sec=%s",
			p.exportName(), flavours, wanted.Options["sec"])
		lacks, _ := p.kerberosLacks()
		if isKerberos(p.Flavours[0]) && lacks != "" {
			f.Detail = "That is Kerberos, for which this host lacks " + lacks + "."
		}
		p.Report(f)
	case refused && slices.ContainsFunc(p.Flavours, isKerberos):
		p.reportKerberos(f, fmt.Sprintf("%s wants Kerberos (sec=%s)", p.exportName(), flavours))
	case onlyKerberos:
		p.reportKerberos(f, fmt.Sprintf("The mount of %s asks for Kerberos (sec=%s)",
			p.exportName(), wanted.Options["sec"]))
	case refused:
		p.notTested(p.exportName() + " wants Kerberos or TLS, and does not say which")
	default:
		return false
	}
	return true
}

func (p probed) reportTLS(f diagnosis.Sighting) {
	f.Condition = condition.ExportWantsTLS
	f.Title = p.exportName() + " refuses plain connections: it wants TLS, which RDMA cannot carry"
	if absent(p.Host.Client.Security.TLSHD) {
		f.Detail = "For TLS over TCP this host lacks a running tlshd."
	}
	p.Report(f)
}

// kerberosLacks is sure only of rpc.gssd, which may be told to use another keytab, or a user's ticket.
func (p probed) kerberosLacks() (lacks string, sure bool) {
	var things []string
	has := p.Host.Client.Security
	// A container does not see the host's daemon.
	if contained := p.Host.System.Container; absent(has.GSSD) && (contained == nil || !*contained) {
		things, sure = append(things, "a running rpc.gssd"), true
	}
	if absent(has.Keytab) {
		things = append(things, "/etc/krb5.keytab")
	}
	return strings.Join(things, " and "), sure
}

func (p probed) reportKerberos(f diagnosis.Sighting, need string) {
	lacks, sure := p.kerberosLacks()
	if lacks != "" {
		need += ", and this host lacks " + lacks
	}
	if !sure {
		p.notTested(need)
		return
	}
	f.Condition, f.Title = condition.ExportWantsKerberos, need
	if absent(p.Host.Client.Security.Keytab) {
		f.Names = diagnosis.Names{"no_keytab": "yes"}
	}
	p.Report(f)
}

// notTested leaves the verdict open, unless this host's own mount shows that the export can be mounted.
func (p probed) notTested(need string) {
	p.Skip("the export was not checked, because this program speaks only sec=sys: %s", need)
	if !p.Target.Wanted.ExportMounted {
		p.CannotTell(need+"; this program speaks only sec=sys, so the mount was not tested",
			"Mount it, and run diagnose on the mount point")
	}
}
