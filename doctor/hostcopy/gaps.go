package hostcopy

import (
	"maps"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const saveABundle = "nfsrdma-doctor diagnose --save host.tar.gz"

// gaps returns what the copy should show of its host and does not.
func (c *hostCopy) gaps(host *facts.Host) []facts.Gap {
	var gaps []facts.Gap
	for _, name := range slices.Sorted(maps.Keys(c.linked)) {
		if !c.wasRead[name] && c.counts(name) {
			gaps = append(gaps, facts.Gap{
				What: c.prefix +
					name, Reason: "it is a link, and the archive lacks the file that sos moved", Asked: true,
				Advice: "Copy the whole archive again, or run on that host:  " + saveABundle,
			})
		}
	}
	for _, name := range c.tails {
		if c.counts(name) {
			gaps = append(gaps, facts.Gap{What: c.prefix + name, Reason: "sos kept only its end"})
		}
	}
	if runsUnseenListeners(host.Server) {
		gap := facts.Gap{
			Layer: "rpc", What: "The listeners of nfsd", Asked: true,
			Reason: "nfsd runs, but the copy lacks /proc/fs/nfsd/portlist",
			Advice: "Run on the server:  " + saveABundle,
		}
		if c.isSos {
			gap.Advice = "On Debian and Ubuntu sos leaves its nfs plugin off. " +
				"Collect again on the server:  sos report -e nfs"
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

func runsUnseenListeners(s *facts.Server) bool {
	return s != nil && s.Threads != nil && *s.Threads > 0 && s.ListenerList == nil && len(s.Listeners) == 0
}
