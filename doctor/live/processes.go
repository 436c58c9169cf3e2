package live

import (
	"context"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/mounts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/processes"
)

// scanLimit is the time for one reading of the processes, in which one of them may be given up.
const scanLimit = 3 * time.Second

// scanProcesses gives the host the next reading, if the run is about a mount.
func scanProcesses(ctx context.Context, root string, scanner *processes.Scanner, host *facts.Host) {
	if mounts.TargetMounts(host) == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, min(scanLimit, timeLeft(ctx)/3))
	defer cancel()
	host.Processes = scanner.Scan(ctx, hosttree.Open(root))
}

func anyMountActive(host *facts.Host) bool {
	return slices.ContainsFunc(mounts.TargetMounts(host), mounts.Active)
}

// processSamples reads the processes for a watch, and spares a host whose mounts are idle or whose threads are many.
type processSamples struct {
	// eager reads them at each sample, unless that would take over half of the time.
	eager   bool
	scanner processes.Scanner
	stalls  mounts.Stalls
	latest  *facts.Processes
	// active is when a mount was last in use, and due when the next reading is.
	active, due time.Time
}

func (s *processSamples) addTo(ctx context.Context, root string, host *facts.Host) {
	// A reading takes a tenth of the time at most, and they go on for a while after the last call.
	const linger = 10 * time.Second
	started, rest := time.Now(), time.Duration(9)
	if s.eager {
		rest = 1
	}
	if s.eager || anyMountActive(host) {
		s.active = started
	}
	switch {
	case started.Sub(s.active) > linger:
		s.scanner, s.latest = processes.Scanner{}, &facts.Processes{}
	case started.After(s.due):
		host.Processes = &facts.Processes{}
		scanProcesses(ctx, root, &s.scanner, host)
		s.latest, s.due = host.Processes, time.Now().Add(rest*time.Since(started))
	}
	host.Processes = s.latest
	s.stalls.Note(mounts.TargetMounts(host), s.latest.Waiting)
}
