package analysis

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// withQuotes keeps the quoted lines as a fact only where no message was understood and nothing was observed.
// Otherwise the report has better to say, and a bundle has no need of them.
func withQuotes(hosts []*facts.Host, quotes []facts.Source) []*facts.Host {
	tells := func(h *facts.Host) bool {
		return h.Run != nil || h.Trace != nil || len(h.Log.Events)+len(h.Devices)+len(h.Mounts)+len(h.Unread) > 0
	}
	if len(quotes) == 0 || slices.ContainsFunc(hosts, tells) {
		return hosts
	}
	if len(hosts) == 0 {
		hosts = []*facts.Host{{}}
	}
	hosts[0].Unread = quotes
	return hosts
}
