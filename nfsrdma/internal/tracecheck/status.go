package tracecheck

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
)

func statusChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		For: condition.ServerIOError,
		Run: ofIncidents(serverIO),
	}, {
		For: condition.DataFull, Weight: diagnosis.Weight{Confidence: diagnosis.Likely},
		Run: ofIncidents(full),
	}, {
		For: condition.ExportDenied,
		Run: ofIncidents(denied),
	}, {
		For: condition.StaleHandle, Weight: diagnosis.Weight{Confidence: diagnosis.Likely},
		Run: ofIncidents(stale),
	}, {
		For: condition.ServerDefers,
		Run: ofIncidents(deferred),
	}, {
		For: condition.VersionUnsupported, Weight: diagnosis.Weight{Confidence: diagnosis.Likely},
		Run: ofIncidents(unsupported),
	}}
}

// hasStatus reports whether the incident is a reply with one of these names.
func hasStatus(in *facts.Incident, names ...string) bool {
	return in.Kind == facts.IncidentStatus && slices.Contains(names, codes.Status(in.Code).Name)
}

func answered(in *facts.Incident) string {
	return fmt.Sprintf("The server answers %s with %s", cmp.Or(in.What, "a call"), codes.Status(in.Code))
}

func serverIO(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if !hasStatus(in, "EIO", "ENXIO", "EUCLEAN", "SERVERFAULT") {
		return notMine
	}
	f := diagnosis.Sighting{Title: answered(in)}
	if t.Tracepoints == nil {
		// rpcdebug prints the same for a reply that the client could not decode.
		f.Confidence = diagnosis.Possible
	}
	return f
}

func full(_ *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if !hasStatus(in, "ENOSPC", "EDQUOT") {
		return notMine
	}
	return diagnosis.Sighting{Title: answered(in), Suspicion: in.Recovered}
}

// ofExport says that a refusal is about the export: a file's mode never keeps its handle from being used.
func ofExport(in *facts.Incident) bool {
	const putFH, putRootFH = 22, 24
	return in.Mounting || in.Status == putFH || in.Status == putRootFH || slices.Contains([]string{"GETATTR", "FSINFO", "FSSTAT"}, in.What)
}

func denied(_ *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	f := diagnosis.Sighting{Title: answered(in), Severity: noteIfRecovered(in)}
	switch {
	case hasStatus(in, "EACCES", "EPERM", "WRONGSEC") && ofExport(in):
	case hasStatus(in, "ENOENT") && in.What == "LOOKUP":
		f.Title = "The mount's path does not exist on the server, or is not exported to this client"
	case hasStatus(in, "EROFS"):
		f.Severity = cmp.Or(f.Severity, diagnosis.Warning)
	case in.Kind == facts.IncidentRefusal && codes.Errno(in.Code).Name == "EACCES":
		f.Title = "The server turns calls down: " + in.What
		if in.Role == facts.RoleServer && in.Recovered {
			f.Severity = diagnosis.Warning // Other clients' calls and the next NULL succeed all the same.
		}
	case in.Kind == facts.IncidentRPC && codes.Errno(in.Code).Name == "EACCES":
		f.Title = "The server does not accept this client or its credentials (EACCES from the RPC layer)"
	default:
		return notMine
	}
	return f
}

func stale(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if !hasStatus(in, "ESTALE", "BADHANDLE") {
		return notMine
	}
	f := diagnosis.Sighting{Title: "The server answers with " + codes.Status(in.Code).String(), Severity: diagnosis.Info}
	times := 0
	for i := range t.Incidents {
		if other := &t.Incidents[i]; other.Code == in.Code && other.Kind == in.Kind && !other.Recovered {
			times += other.Count
		}
	}
	// A removed file costs a call or two among many good ones.
	switch all := max(t.Summary.Calls, t.Summary.GoodResults); {
	case times >= 3 && 2*times >= all:
		f.Severity = diagnosis.Fault
	case times >= 3 || 2*times >= all:
		f.Severity = diagnosis.Warning
	}
	return f
}

func deferred(_ *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if !hasStatus(in, "DELAY", "GRACE", "EJUKEBOX") || in.Count < 3 {
		return notMine
	}
	return diagnosis.Sighting{Title: answered(in), Severity: noteIfRecovered(in)}
}

func unsupported(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	f := diagnosis.Sighting{Title: answered(in), Severity: noteIfRecovered(in)}
	switch {
	case hasStatus(in, "MINOR_VERS_MISMATCH"):
		// The mount goes on with a lower version, whose calls have other names.
		if slices.ContainsFunc(t.Summary.Procedures, func(p facts.ProcedureCounts) bool { return p.Procedure != "NULL" && p.Answered > p.Refused }) {
			f.Severity = diagnosis.Info
		}
	case in.Kind == facts.IncidentRefusal && codes.Errno(in.Code).Name != "EACCES":
		f.Title = "The server turns calls down: " + in.What
	default:
		return notMine
	}
	return f
}
