package collect

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
)

// One returns the whole report of the one run that an input holds. If content is not nil it stands in for
// the named file. Of a bundle with several hosts it takes the client.
func One(
	ctx context.Context, name string, content io.Reader, judge func(...*facts.Host) *diagnosis.Report,
) (*diagnosis.Report, error) {
	options := Options{Inputs: []string{name}, Stdin: content, whole: true}
	if content != nil {
		options.Inputs[0] = input.Stdin
	}
	options.Judge = func(hosts ...*facts.Host) *diagnosis.Report { return judge(MainHost(hosts)) }
	entries := withoutRepeats(readEntries(ctx, options))
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s was not read to its end", name)
	case len(entries) > 1 && slices.ContainsFunc(entries, func(e entry) bool { return e.report != nil }):
		return nil, fmt.Errorf("%s holds %d runs; give one, or compare many with fleet", name, len(entries))
	case len(entries) == 0 || entries[0].silent:
		return nil, fmt.Errorf("%s is neither a bundle from --save nor a report from -o json", name)
	case entries[0].report == nil:
		return nil, fmt.Errorf("%s: %s", name, entries[0].problem)
	}
	return entries[0].report, nil
}

// MainHost returns the first of the hosts that has something mounted or tested, or else the first.
func MainHost(hosts []*facts.Host) *facts.Host {
	return hosts[max(0, slices.IndexFunc(hosts, func(h *facts.Host) bool { return len(h.Targets) > 0 }))]
}
