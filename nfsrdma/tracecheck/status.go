package tracecheck

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// serverErrors judges the errors with which the server answered, in NFS or in the RPC layer.
func serverErrors(t *facts.Trace, in *facts.Incident) *diagnosis.Sighting {
	s := &diagnosis.Sighting{Severity: noteIfRecovered(in), Confidence: diagnosis.Likely}
	denied := codes.Errno(in.Code).Name == "EACCES"
	switch {
	case in.Kind == facts.IncidentStatus:
		return nfsStatus(t, in)
	case in.Kind == facts.IncidentRPC && denied:
		s.Condition = condition.ExportDenied
		s.Title = "The server does not accept this client or its credentials (EACCES from the RPC layer)"
	case in.Kind == facts.IncidentRefusal && denied:
		s.Condition, s.Title = condition.ExportDenied, "The server turns calls down: "+in.What
		if in.Role == facts.RoleServer && in.Recovered {
			s.Severity = diagnosis.Warning // The calls that succeeded may be other clients'.
		}
	case in.Kind == facts.IncidentRefusal:
		s.Condition, s.Title = condition.VersionUnsupported, "The server turns calls down: "+in.What
	default:
		return nil
	}
	return s
}

func nfsStatus(t *facts.Trace, in *facts.Incident) *diagnosis.Sighting {
	status := codes.Status(in.Code)
	s := &diagnosis.Sighting{
		Severity: noteIfRecovered(in), Confidence: diagnosis.Likely,
		Title: fmt.Sprintf("The server answers %s with %s", cmp.Or(in.What, "a call"), status),
	}
	switch {
	case isIOError(in):
		s.Condition, s.Severity = condition.ServerIOError, diagnosis.Fault
		if t.Tracepoints == nil {
			// rpcdebug prints the same for a reply that the client could not decode.
			s.Confidence = diagnosis.Possible
		}
	case hasStatus(in, "ENOSPC"):
		s.Condition, s.Severity, s.Suspicion = condition.DataFull, diagnosis.Fault, in.Recovered
	case hasStatus(in, "EDQUOT"):
		s.Condition, s.Severity, s.Suspicion = condition.OverQuota, diagnosis.Fault, in.Recovered
	case hasStatus(in, "EACCES", "EPERM", "WRONGSEC") && concernsExport(in):
		s.Condition = condition.ExportDenied
	case hasStatus(in, "ENOENT") && in.What == "LOOKUP":
		s.Condition = condition.ExportMissing
		s.Title = "The mount's path does not exist on the server, or is not exported to this client"
	case hasStatus(in, "EROFS"):
		s.Condition = condition.ReadOnly
	case hasStatus(in, "ESTALE", "BADHANDLE"):
		s.Condition, s.Severity = condition.StaleHandle, staleSeverity(t, in)
		s.Title = "The server answers with " + status.String()
	case hasStatus(in, "DELAY", "GRACE", "EJUKEBOX") && in.Count >= 3:
		s.Condition = condition.ServerDefers
	case hasStatus(in, "MINOR_VERS_MISMATCH"):
		s.Condition = condition.VersionUnsupported
		// The mount goes on with a lower version, whose calls have other names.
		worked := func(p facts.ProcedureCounts) bool { return p.Procedure != "NULL" && p.Answered > p.Refused }
		if slices.ContainsFunc(t.Summary.Procedures, worked) {
			s.Severity = diagnosis.Info
		}
	default:
		return nil
	}
	return s
}

func hasStatus(in *facts.Incident, names ...string) bool {
	return slices.Contains(names, codes.Status(in.Code).Name)
}

func isIOError(in *facts.Incident) bool {
	return hasStatus(in, "EIO", "ENXIO", "EUCLEAN", "SERVERFAULT")
}

// concernsExport reports whether the refused call is one that no file's permissions can forbid.
func concernsExport(in *facts.Incident) bool {
	const putFH, putRootFH = 22, 24
	return in.Mounting || in.Status == putFH || in.Status == putRootFH ||
		slices.Contains([]string{"GETATTR", "FSINFO", "FSSTAT"}, in.What)
}

// staleSeverity tells a withdrawn export from a removed file, which costs a call or two among many good ones.
func staleSeverity(t *facts.Trace, in *facts.Incident) diagnosis.Severity {
	times := 0
	for i := range t.Incidents {
		if other := &t.Incidents[i]; other.Code == in.Code && other.Kind == in.Kind && !other.Recovered {
			times += other.Count
		}
	}
	often := times >= 3
	mostCalls := 2*times >= max(t.Summary.Calls, t.Summary.GoodResults)
	switch {
	case often && mostCalls:
		return diagnosis.Fault
	case often || mostCalls:
		return diagnosis.Warning
	}
	return diagnosis.Info
}
