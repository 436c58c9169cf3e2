package readcheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// checkDenial says why the user was refused. An export that root or a user may not write to, or whose top is closed,
// is as its admin meant it and gets a note. A file or folder in it that the user named and cannot read gets a warning.
func (v verified) checkDenial() {
	d := v.Denial
	if d == nil || v.local() {
		return
	}
	s := v.explainDenial()
	s.Evidence = denialEvidence(d)
	s.Names = diagnosis.Names{"stored_path": v.asStored(d.Path), "uid": d.Caller.UID}
	atTop := d.Path == v.Target.Mount.MountPoint && d.Wanted == facts.MayRead
	if (d.Wanted.Has(facts.MayWrite) || atTop) && s.Condition != condition.TooManyGroups {
		s.Severity = diagnosis.Info
	}
	if d.Granted == nil && s.Confidence == "" && s.Condition != condition.OtherIdentity {
		s.Confidence = diagnosis.Likely
	}
	v.report(s)
}

func (v verified) explainDenial() diagnosis.Sighting {
	d := v.Denial
	user, isRoot := fmt.Sprint("User ", d.Caller.UID), d.Caller.UID == 0
	if isRoot {
		user = "root"
	}
	refused := fmt.Sprintf("%s may not %s %s", user, verbFor(d.Wanted), d.Path)
	because := func(c *diagnosis.Condition, format string, args ...any) diagnosis.Sighting {
		return diagnosis.Sighting{Condition: c, Title: refused + ": " + fmt.Sprintf(format, args...)}
	}
	kerberos := strings.HasPrefix(v.Target.Mount.Options["sec"], "krb5")
	mayBeReadOnly := d.Wanted.Has(facts.MayWrite) && d.ReadOnly == nil
	groupIsCut := d.ModeAllows(d.Caller) && !d.ModeAllows(d.Caller.AsSent())
	switch {
	case d.Granted != nil && d.Granted.Has(d.Wanted):
		return because(condition.DeniedByClient, "the mount refuses, though %s allows it", v.server())
	case isTrue(d.ReadOnly):
		return diagnosis.Sighting{
			Condition: condition.ExportReadOnly,
			Title:     fmt.Sprintf("%s exports %s read-only to this host", v.server(), v.Target.Mount.Export),
		}
	case groupIsCut && !kerberos && (d.LaterGroupsHelp == nil || *d.LaterGroupsHelp):
		return because(condition.TooManyGroups, "its group %d is number %d of the user's %d, and NFS sends only 16",
			d.Group, slices.Index(d.Caller.Groups, d.Group)+1, len(d.Caller.Groups))
	case isTrue(d.LaterGroupsHelp):
		return because(condition.TooManyGroups, "that takes one of the user's %d groups beyond the 16 that NFS sends",
			len(d.Caller.Groups))
	case isRoot && mayBeReadOnly:
		s := because(condition.RootSquashed, "the export has root_squash, or is read-only")
		s.Confidence = diagnosis.Possible
		return s
	case isRoot && !facts.Permission(d.Mode).Has(d.Wanted):
		return because(condition.RootSquashed, "%s treats it as nobody (root_squash)", v.server())
	case !isRoot && !d.ModeAllows(d.Caller):
		return because(condition.PermissionDenied, "its mode is %04o, with owner %d and group %d",
			d.Mode, d.Owner, d.Group)
	case mayBeReadOnly:
		return because(condition.OtherIdentity, "its mode %04o allows it, so the export may be read-only", d.Mode)
	}
	return because(condition.OtherIdentity, "%s refuses, though the mode %04o allows it", v.server(), d.Mode)
}

func isTrue(b *bool) bool { return b != nil && *b }

func verbFor(wanted facts.Permission) string {
	switch {
	case wanted.Has(facts.MayWrite):
		return "write to"
	case wanted.Has(facts.MayRead):
		return "read"
	}
	return "enter"
}

func denialEvidence(d *facts.Denial) []facts.Source {
	evidence := []facts.Source{
		line("%s: mode %04o, owner %d, group %d", d.Path, d.Mode, d.Owner, d.Group),
		line("the caller: user %d, group %d, and %d supplementary groups", d.Caller.UID, d.Caller.GID,
			len(d.Caller.Groups)),
	}
	if d.Granted != nil {
		evidence = append(evidence, line("the server's ACCESS reply grants: %s", describePermission(*d.Granted)))
	} else if d.NotAsked != "" {
		evidence = append(evidence, line("no ACCESS reply from the server: %s", d.NotAsked))
	}
	if isTrue(d.LaterGroupsHelp) {
		evidence = append(evidence, line("with the user's later groups in the call, the server allows it"))
	}
	return evidence
}

func describePermission(p facts.Permission) string {
	var words []string
	for i, word := range []string{"read", "write", "search"} {
		if p.Has(facts.MayRead >> i) {
			words = append(words, word)
		}
	}
	if words == nil {
		return "nothing"
	}
	return strings.Join(words, ", ")
}

func (v verified) checkOwner() {
	u := v.Unmapped
	if u == nil {
		return
	}
	kind, database := "owner", "passwd"
	if u.IsGroup {
		kind, database = "group", "group"
	}
	shown := fmt.Sprintf("The %s of %s shows as nobody", kind, u.Path)
	s := diagnosis.Sighting{
		Evidence: []facts.Source{line("%s names the %s %s@%s", v.server(), kind, u.Name, u.Domain)},
		Names:    diagnosis.Names{"domain": u.Domain, "name": u.Name, "database": database},
	}
	switch {
	case u.LocalDomain == "":
		s.Title = fmt.Sprintf("%s: the server's id-mapping domain is %s, and this host's idmapd.conf sets none",
			shown, u.Domain)
	case strings.EqualFold(u.LocalDomain, u.Domain):
		s.Condition = condition.UnknownOwner
		s.Title = fmt.Sprintf("%s: the id-mapping domains agree, but this host cannot map the name %s", shown, u.Name)
	default:
		s.Confidence = diagnosis.Certain
		s.Title = fmt.Sprintf("%s: the server's id-mapping domain is %s, and this host's is %s",
			shown, u.Domain, u.LocalDomain)
	}
	v.report(s)
}
