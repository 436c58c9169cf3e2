package redact

import "github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"

// Hosts are left out: a site may well call one host-backup.
var standInSyntax = lazy.Regexp(`(?:^|[/.])(?:path|x)-[a-z2-7]{6}\b`)

// HasStandIn reports whether a text holds a path or a word that a redactor has made up.
func HasStandIn(text string) bool { return standInSyntax().MatchString(text) }
