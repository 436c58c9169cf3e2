package mounts

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// usesLayouts reports whether the mount's data may bypass its own connections. A client that has never got a
// layout sends all of it there.
func usesLayouts(m *facts.Mount) bool {
	if _, whole := m.Counters["READ.ops"]; m.Layout == "" || !whole {
		return m.Layout != ""
	}
	// From Linux 4.18 on, an OPEN can bring a layout too.
	return m.Counters["LAYOUTGET.ops"] > m.Counters["LAYOUTGET.errors"] || m.Counters["GETDEVICEINFO.ops"] > 0 ||
		transfersElsewhere(m) > 0
}

// transfersElsewhere is how many READs and WRITEs at least did not take the mount's own connections.
func transfersElsewhere(m *facts.Mount) uint64 {
	transfers := m.Counters["READ.transmissions"] + m.Counters["WRITE.transmissions"]
	sends, _ := sumUp(m, func(t *facts.Transport) uint64 { return t.Counters["sends"] })
	if len(m.Transports) == 0 {
		return 0
	}
	return transfers - min(transfers, sends)
}

func checkLayout(_ *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	if !usesLayouts(m) {
		return nil
	}
	f := &diagnosis.Sighting{
		Title:    fmt.Sprintf("%s uses pNFS (%s): the transport to its data servers was not seen", name(m), m.Layout),
		Detail:   "The mount's options and connections are those to the metadata server, which names each data server's transport.",
		Evidence: []facts.Source{m.Source},
	}
	if n := transfersElsewhere(m); n > 0 {
		f.Detail += fmt.Sprintf(" At least %s READs and WRITEs went to data servers.", units.Count(n))
	}
	return f
}
