package tracecheck

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
)

func transportChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		For: condition.ProtocolError, Weight: diagnosis.Weight{Side: diagnosis.UnknownSide},
		Run: ofIncidents(badHeader),
	}, {
		For: condition.RPCPostFailed,
		Run: ofIncidents(postFailed),
	}, {
		For: condition.DMAMapping,
		Run: ofIncidents(mappingFailed),
	}}
}

func badHeader(_ *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if in.Kind != facts.IncidentProtocol {
		return notMine
	}
	return diagnosis.Sighting{Title: fmt.Sprintf("The %s got %s", side(in), in.What)}
}

func postFailed(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if in.Kind != facts.IncidentPost {
		return notMine
	}
	f := diagnosis.Sighting{Title: fmt.Sprintf("The %s could not %s: error %s", side(in), in.What, codes.Errno(in.Code)), Side: side(in), Suspicion: over(in)}
	if in.Count == 1 && in.Recovered && t.Summary.Failed == 0 {
		f.Severity = diagnosis.Info
	}
	return f
}

func mappingFailed(_ *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if in.Kind != facts.IncidentMapping {
		return notMine
	}
	return diagnosis.Sighting{Title: fmt.Sprintf("The %s could not map %s for DMA", side(in), in.What), Side: side(in), Suspicion: over(in)}
}
