package rpctrace

import (
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// result is a message of "rpcdebug -m nfs" or "-m nfsd" that tells how an operation ended. Those belong
// to no task, and are all that a current kernel's rpcdebug says about replies.
type result struct {
	start string
	// procedure is empty if the message names it, and beforeStatus if it tells only of success.
	procedure, beforeStatus string
	role                    facts.Role
}

var nfsResults = []result{
	{"NFS reply ", "", ": ", facts.RoleClient},
	{"NFS: permission(", "ACCESS", "res=", facts.RoleClient},
	{"NFS: read done (", "READ", "", facts.RoleClient},
	{"nfs_revalidate_inode: (", "GETATTR", "getattr failed, error=", facts.RoleClient},
	{"nfs4_close_done: ret", "CLOSE", "= ", facts.RoleClient},
	{"nfsv4 compound returned", "COMPOUND", " ", facts.RoleServer},
	{"svcrdma: send_reply returns 0", "a reply", "", facts.RoleServer},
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

func (s *builder) nfsDebug(text string) {
	for _, r := range nfsResults {
		rest, starts := strings.CutPrefix(text, r.start)
		before, number, found := strings.Cut(rest, r.beforeStatus)
		cutOff := r.beforeStatus != "" && !isNumber(strings.TrimPrefix(number, "-"))
		if !starts || !found || cutOff {
			continue
		}
		if r.procedure == "" {
			name, _ := cutWord(before)
			r.procedure = s.pool.name(strings.ToUpper(name))
		}
		status := decimal(number)
		if r.beforeStatus == "" || r.role == facts.RoleClient && status > 0 { // a count
			status = 0
		}
		s.nfsResult(r, errnoOf(status))
	}
}

func (s *builder) nfsResult(r result, errno int) {
	k := incidentKey{kind: facts.IncidentStatus, role: r.role, what: r.procedure, code: errno}
	switch codes.Errno(errno).Name {
	case "ETIMEDOUT", "ECONNREFUSED", "ENOTCONN", "EHOSTUNREACH", "ENETUNREACH", "EPROTO":
		k.kind = facts.IncidentRPC
	default:
	}
	switch {
	case errno == 0:
		s.trace.Summary.GoodResults++
		s.successes[r.procedure] = s.serial
	case errno != noEntry && errno != leaveLocklessWalk && !interrupted(errno):
		s.report(nil, k)
	}
}
