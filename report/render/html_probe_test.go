package render

import (
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestCallsThatOverlapAreDrawnSo(t *testing.T) {
	start, lost := time.Unix(1700000000, 0), &facts.CallFailure{TimedOut: true}
	probe := &facts.Probe{Connects: []facts.Attempt{{Began: start, Took: 4 * time.Second, Failure: lost}}}
	probe.TCP.NFS = &facts.Attempt{Began: start.Add(time.Second), Took: time.Second}
	draw := func() []lane {
		return drawCalls("/mnt/ib", callsOf(&facts.Target{Probe: probe}), diagnosis.StatusFault).Lanes
	}

	lanes := draw()
	rdma, tcp := lanes[0].Marks[0], lanes[1].Marks[0]
	if rdma.At != 0 || rdma.Width != 100 || tcp.At != 25 || tcp.Width != 25 {
		t.Errorf("got %+v", lanes)
	}
	if lanes[0].Tone != diagnosis.StatusFault || lanes[1].Tone != "" {
		t.Errorf("only the connect failed: %+v", lanes)
	}

	probe.TCP.NFS.Began = time.Time{} // as in an older bundle
	if lanes = draw(); lanes[0].Marks[0].At != 0 || lanes[1].Marks[0].At != 0 {
		t.Errorf("an order is made up: %+v", lanes)
	}
}
