package runs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// complaint describes an error message. Its pattern may capture a subject, a status, a vendor
// syndrome, an event (by name or number) and an errno; the text of an errno may follow it.
type complaint struct {
	kind    facts.ToolErrorKind
	pattern string
	keys    []string
	// subject and event stand in where the message has none.
	subject string
	event   int
	role    facts.Role
	vague   bool
	// inside marks words that other software prints too.
	inside bool
}

// whole, as a complaint's subject, stands for the message itself.
const whole = "the whole message"

func complaints(family facts.ToolFamily, all ...complaint) []rule {
	made := make([]rule, len(all))
	for i, c := range all {
		made[i] = rule{Pattern: c.pattern, Keys: c.keys, Inside: c.inside, Do: func(r *reader, m rules.Match) {
			r.complain(family, c, m)
		}}
	}
	return made
}

func (r *reader) complain(family facts.ToolFamily, c complaint, m rules.Match) {
	if family == "" && (m.Fresh && m.Line.Program != "" && familyOf(m.Line.Program) == "" || fromKernel(m.Line.Text)) {
		return // a daemon's or the kernel's message, which names the same calls
	}
	e := facts.ToolError{
		Kind: c.kind, Vague: c.vague, Subject: cmp.Or(m.Named("subject"),
			c.subject), Event: cmp.Or(eventOf(m.Named("event")), c.event),
		Status: rules.Number(m.Named("status")), Errno: cmp.Or(rules.Number(m.Named("errno")), errnoOf(m.Rest())),
	}
	if vendor, err := strconv.ParseUint(m.Named("vendor"), 0, 32); err == nil {
		e.VendorError = uint32(vendor)
	}
	if e.Subject == whole {
		e.Subject = m.Group(0)
	}
	const eventDisconnected = 10
	if e.Kind == facts.ToolCMEvent && e.Event == eventDisconnected {
		e = facts.ToolError{Kind: facts.ToolPeerLeft}
	}
	if e.Kind == facts.ToolPeerLeft {
		e.Errno = 0 // a read at the end of the stream leaves whatever errno was there before
	}
	run := r.current(family, m)
	plays(run, c.role)
	addError(run, e, m)
}

// fromKernel knows the kernel's users of RDMA, in a log that has no timestamps to give it away.
func fromKernel(text string) bool {
	return slices.ContainsFunc([]string{
		"RPC:", "svcrdma", "xprtrdma", "rpcrdma", "nvme", "iser", "ib_srp", "LNet", "Lustre", "RDS", "CIFS",
	},
		func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func addError(run *facts.ToolRun, e facts.ToolError, m rules.Match) {
	kept := rules.Entry(&run.Errors, maxErrors, e, func(old *facts.ToolError) bool { return sameComplaint(*old, e) })
	if kept.Count++; kept.Count == 1 {
		kept.Source = m.Source()
	}
}

func sameComplaint(a, b facts.ToolError) bool {
	return a.Kind == b.Kind && a.Vague == b.Vague && a.Event == b.Event && a.Status == b.Status
}

func eventOf(text string) int {
	if entry, known := codes.CMEvents.Named(strings.TrimPrefix(text, "RDMA_CM_EVENT_")); known {
		return entry.Number
	}
	return rules.Number(text)
}

// libcWordings are the texts of strerror that differ from those in package codes.
var libcWordings = map[string]int{
	"cannot allocate memory": 12, "resource temporarily unavailable": 11, "not supported": 95,
	"unknown error -38": 38, // old libibverbs set errno to the negative number
}

// errnoOf reads the text that perror puts after a message.
func errnoOf(rest string) int {
	const longest = 60
	rest = strings.ToLower(strings.TrimLeft(rest[:min(len(rest), longest)], ":-( "))
	errno, length := 0, 0
	try := func(text string, number int) {
		if len(text) > length && strings.HasPrefix(rest, text) {
			errno, length = number, len(text)
		}
	}
	for _, entry := range codes.Errnos.Entries {
		try(entry.Text, entry.Number)
	}
	for text, number := range libcWordings {
		try(text, number)
	}
	return errno
}
