package toolruns

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// transferFailed leaves a flush to flushed, which also reports one that follows another complaint.
func transferFailed(t *trial) *sighting {
	o := t.outcome()
	if o.Is(outcome.Flushed) {
		return nil
	}
	s := seen(o.Condition, "A transfer of %s failed: %s", t.name(), o)
	s.Detail = sentences(o.Detail, t.comparison())
	switch {
	case t.cause.Status == 0:
		s = t.lostPackets(seen(o.Condition, "The first transfers of %s to %s failed; it hides their completion "+
			"status, most likely 12 (no acknowledgement)", t.name(), t.peer()))
	case o.Silent():
		s = t.lostPackets(seen(o.Condition, "%s got no acknowledgement from %s (%s)", t.name(), t.peer(), o.Number))
	case t.usesGPU():
		s.Detail = sentences(s.Detail, "The buffer is in GPU memory, which the IOMMU, or PCIe ACS on a bridge "+
			"between the GPU and the adapter, can keep the adapter from reaching.")
	}
	if o.Silent() && !t.usesCM() {
		s.Condition = condition.AddressedByHand
	}
	if t.cause.VendorError != 0 {
		s.Title += fmt.Sprintf(", vendor syndrome %#x", t.cause.VendorError)
	}
	return s
}

func flushed(t *trial) *sighting {
	i := slices.IndexFunc(t.Errors, isFlush)
	if i < 0 || t.cause == nil || t.passed() {
		return nil
	}
	e := t.Errors[i]
	s := seen(condition.TrafficFlushed, "%s had requests flushed: status %s", t.name(), codes.Completion(e.Status))
	s.Evidence = []facts.Source{e.Source}
	return s
}
