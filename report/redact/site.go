package redact

import (
	"cmp"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// A site's files speak of real names, and the checks see redacted facts. So a check of the site's compares
// its file with what Real gives back, and passes all that it says through the other methods here.
// Each works on a nil Redactor too, and then changes nothing.

// Real returns the name or the value that a string of the redacted facts stands for.
func (r *Redactor) Real(redacted string) string {
	if r == nil {
		return redacted
	}
	return cmp.Or(r.realNames[redacted], redacted)
}

// RealHost returns the original of a host from the last call of Hosts.
func (r *Redactor) RealHost(redacted *facts.Host) *facts.Host {
	if r == nil {
		return redacted
	}
	return cmp.Or(r.realHosts[redacted], redacted)
}

// Place redacts a host's name, a path or HOST:/PATH, and knows it in any text from then on.
func (r *Redactor) Place(s string) string { return r.as(place, s) }

// File redacts a path that may be relative.
func (r *Redactor) File(s string) string { return r.as(file, s) }

// Release redacts the name of a version.
func (r *Redactor) Release(s string) string { return r.as(release, s) }

func (r *Redactor) as(k kind, s string) string {
	if r == nil || s == "" {
		return s
	}
	return r.rewrite(r.learn(s, k), k)
}

// rewriteAndRemember passes over quotes and owners, of which a long watch meets ever new ones.
func (r *Redactor) rewriteAndRemember(s string, k kind) string {
	redacted := r.rewrite(s, k)
	if redacted != s && k != quote && k != owner {
		r.realNames[redacted] = s
	}
	return redacted
}

var builtInSignatures = sync.OnceValue(func() *signature.Catalogue { return signature.NewCatalogue(nil) })

// Code redacts CODE or CODE/MESSAGE as far as a site has named it. The layer stays.
func (r *Redactor) Code(s string) string {
	if r == nil || s == "" || condition.ByCode(s) != nil || builtInSignatures().ByID(s) != nil {
		return s
	}
	redacted, message, isNamed := strings.Cut(s, "/")
	if condition.ByCode(redacted) == nil {
		layer, words, _ := strings.Cut(redacted, ".")
		redacted = r.Text(layer) + "." + r.standIn("x-", words)
	}
	if isNamed {
		redacted += "/" + r.standIn("x-", message)
	}
	return redacted
}
