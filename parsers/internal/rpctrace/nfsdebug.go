package rpctrace

import (
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
)

// nfsResults lists the messages of "rpcdebug -m nfs" that tell how an operation ended. They belong to
// no task, and are all that a current kernel's rpcdebug says about replies.
var nfsResults = []struct{ start, procedure, beforeStatus string }{
	{"NFS reply ", "", ": "},
	{"NFS: permission(", "ACCESS", "res="},
	{"NFS: read done (", "READ", ""},
	{"nfs_revalidate_inode: (", "GETATTR", "getattr failed, error="},
	{"nfs4_close_done: ret", "CLOSE", "= "},
}

// nfsDebugStarts adds the messages that only show that debugging is on.
var nfsDebugStarts = sync.OnceValue(func() []string {
	starts := []string{"NFS: initiated pgio", "NFS: read(", "NFS: direct read("}
	for _, result := range nfsResults {
		starts = append(starts, result.start)
	}
	return starts
})

func isNFSDebug(text string) bool {
	return slices.ContainsFunc(nfsDebugStarts(), func(start string) bool { return strings.HasPrefix(text, start) })
}

func (s *story) nfsDebug(text string) {
	for _, result := range nfsResults {
		rest, starts := strings.CutPrefix(text, result.start)
		before, status, found := strings.Cut(rest, result.beforeStatus)
		if !starts || !found {
			continue
		}
		procedure := result.procedure
		if procedure == "" {
			name, _ := cutWord(before)
			procedure = s.pool.name(strings.ToUpper(name))
		}
		if result.beforeStatus == "" {
			status = ""
		}
		s.nfsResult(procedure, -min(decimal(status), 0))
	}
}

func (s *story) nfsResult(procedure string, errno int) {
	k := incidentKey{kind: facts.IncidentStatus, role: facts.RoleClient, what: procedure, code: errno}
	switch codes.Errno(errno).Name {
	case "ETIMEDOUT", "ECONNREFUSED", "ENOTCONN", "EHOSTUNREACH", "ENETUNREACH", "EPROTO":
		k.kind = facts.IncidentRPC
	default:
	}
	switch {
	case errno == 0:
		s.trace.Summary.GoodResults++
		s.successes[procedure] = s.serial
	case errno != noEntry && errno != leaveLocklessWalk && !interrupted(errno):
		s.report(nil, k)
	}
}
