package analysis

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
)

const notJoined = "These inputs were not redacted alike, so one end cannot be matched with the other. " +
	"Save both with the same --redact-key, or redact them together:  nfsrdma-doctor analyze FILE FILE --redact --save FILE"

// readBundle leaves any other file as it was. It takes a bundle whole or not at all, since a part
// could give another verdict.
func (a *Analysis) readBundle(f *input.File) (taken bool, err error) {
	var b *bundle.Bundle
	b, f.Reader, err = bundle.Sniff(f.Name, f.Reader)
	if b != nil {
		a.bundles = append(a.bundles, b)
		a.bundledHosts += len(b.Hosts)
	}
	return b != nil || err != nil, err
}

// withBundles puts the bundles' hosts before the others, and notes whose names agree.
func (a *Analysis) withBundles(others []*facts.Host) (hosts []*facts.Host) {
	for _, b := range a.bundles {
		hosts, a.redactions = append(hosts, b.Hosts...), append(a.redactions, b.Redaction)
	}
	if len(others) > 0 {
		hosts, a.redactions = append(hosts, others...), append(a.redactions, "")
	}
	slices.Sort(a.redactions)
	if a.redactions = slices.Compact(a.redactions); len(a.redactions) > 1 {
		// The ends could still meet by a name such as "server", and no path would then seem exported.
		for _, host := range hosts {
			if host.Server != nil && len(host.Server.Exports) > 0 {
				host.Server.Exports, host.Server.ExportList = nil, nil
			}
		}
	}
	return hosts
}

// Redaction identifies the keys with which the inputs had been redacted. It is empty if none was.
func (a *Analysis) Redaction() string { return strings.Join(a.redactions, "") }
