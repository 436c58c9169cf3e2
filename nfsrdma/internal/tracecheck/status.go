package tracecheck

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
)

func statusChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		Code: "data.trace-server-io", Layer: diagnosis.Data, Side: diagnosis.Server,
		Summary: "The server answers with an I/O error",
		Explanation: "The call and its reply crossed intact, and the error is the server's own: the file system or the disk behind the " +
			"export failed. RDMA is not at fault, and a TCP mount would get the same.",
		Fix: []string{
			"On the server, look for errors of the disk and the file system:  dmesg -T",
			"Read the same file on the server itself:  dd if=FILE of=/dev/null bs=1M iflag=direct",
		},
		CausedBy: []string{"data.*"}, Explains: []string{"nfs.io-error", "nfs.failing-operations"}, Run: ofIncidents(serverIO),
	}, {
		Code: "data.trace-full", Layer: diagnosis.Data, Side: diagnosis.Server,
		Summary:     "The server has no room for what is written",
		Explanation: "The exported file system is full, or the user's quota is used up. The transport works.",
		Fix:         []string{"On the server, look at blocks and inodes:  df -h; df -i"},
		CausedBy:    []string{"data.full"}, Explains: []string{"nfs.failing-operations"}, Run: ofIncidents(full),
	}, {
		Code: "nfs.trace-denied", Layer: diagnosis.NFS, Side: diagnosis.Server,
		Summary: "The server refuses this client",
		Explanation: "The transport works, since the server answered. The path is not exported to the client's address on the RDMA " +
			"network, or the export needs another sec= option, or it is read-only.",
		Fix:      []string{"On the server, compare the export's clients and options with the client's RDMA address:  exportfs -v"},
		CausedBy: []string{"nfs.export-denied", "nfs.export-missing"},
		Explains: []string{"nfs.mount-failed", "rpc.trace-call-failed"}, Run: ofIncidents(denied),
	}, {
		Code: "nfs.trace-stale", Layer: diagnosis.NFS, Side: diagnosis.Server,
		Summary: "The server no longer knows a file handle",
		Explanation: "For one file this is ordinary: another client removed it. If every call gets it, the mounted directory was " +
			"removed, or the export was withdrawn or has a new fsid.",
		Fix:      []string{"On the server, see that the directory exists and is exported:  exportfs -v", "Then unmount and mount again."},
		CausedBy: []string{"nfs.stale-handle"}, Explains: []string{"nfs.failing-operations"}, Run: ofIncidents(stale),
	}, {
		Code: "nfs.trace-deferred", Layer: diagnosis.NFS, Side: diagnosis.Server, Severity: diagnosis.Warning,
		Summary: "The server keeps asking the client to try later",
		Explanation: "It does so in the grace period after a restart, while it recalls a delegation, and when its storage or rpc.mountd " +
			"is slow to answer. Programs wait meanwhile.",
		Fix:      []string{"If it lasts more than two minutes, on the server:  nfsrdma-doctor diagnose"},
		Explains: []string{"nfs.not-responding"}, Run: ofIncidents(deferred),
	}, {
		Code: "nfs.trace-unsupported", Layer: diagnosis.NFS, Side: diagnosis.Server,
		Summary:     "The server does not offer what the client asks for",
		Explanation: "The transport works. The NFS version is switched off on the server, or the port belongs to another service.",
		Fix:         []string{"On the server, see which versions are on, and mount with one of them:  cat /proc/fs/nfsd/versions"},
		Explains:    []string{"nfs.mount-failed", "rpc.trace-call-failed"}, Run: ofIncidents(unsupported),
	}}
}

// hasStatus reports whether the incident is a reply with one of these names.
func hasStatus(in *facts.Incident, names ...string) bool {
	return in.Kind == facts.IncidentStatus && slices.Contains(names, codes.Status(in.Code).Name)
}

func answered(in *facts.Incident) string {
	return fmt.Sprintf("The server answers %s with %s", cmp.Or(in.What, "a call"), codes.Status(in.Code))
}

func serverIO(t *facts.Trace, in *facts.Incident) diagnosis.Finding {
	if !hasStatus(in, "EIO", "ENXIO", "EUCLEAN", "SERVERFAULT") {
		return notMine
	}
	f := diagnosis.Finding{Title: answered(in)}
	if t.Tracepoints == nil {
		// rpcdebug prints the same for a reply that the client could not decode.
		f.Confidence = diagnosis.Possible
	}
	return f
}

func full(_ *facts.Trace, in *facts.Incident) diagnosis.Finding {
	if !hasStatus(in, "ENOSPC", "EDQUOT") {
		return notMine
	}
	return diagnosis.Finding{Title: answered(in), Suspicion: in.Recovered}
}

// ofExport says that a refusal is about the export: a file's mode never keeps its handle from being used.
func ofExport(in *facts.Incident) bool {
	const putFH, putRootFH = 22, 24
	return in.Mounting || in.Status == putFH || in.Status == putRootFH || slices.Contains([]string{"GETATTR", "FSINFO", "FSSTAT"}, in.What)
}

func denied(_ *facts.Trace, in *facts.Incident) diagnosis.Finding {
	f := diagnosis.Finding{Title: answered(in), Severity: noteIfRecovered(in)}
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

func stale(t *facts.Trace, in *facts.Incident) diagnosis.Finding {
	if !hasStatus(in, "ESTALE", "BADHANDLE") {
		return notMine
	}
	f := diagnosis.Finding{Title: "The server answers with " + codes.Status(in.Code).String(), Severity: diagnosis.Info}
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

func deferred(_ *facts.Trace, in *facts.Incident) diagnosis.Finding {
	if !hasStatus(in, "DELAY", "GRACE", "EJUKEBOX") || in.Count < 3 {
		return notMine
	}
	return diagnosis.Finding{Title: answered(in), Severity: noteIfRecovered(in)}
}

func unsupported(t *facts.Trace, in *facts.Incident) diagnosis.Finding {
	f := diagnosis.Finding{Title: answered(in), Severity: noteIfRecovered(in)}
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
