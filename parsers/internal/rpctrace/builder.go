package rpctrace

import (
	"net/netip"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// thread is the process that an event happened in. rpcdebug shows none.
type thread struct {
	pid      int
	mounting bool
}

// builder rebuilds one host's trace, line by line.
type builder struct {
	host  *facts.Host
	trace facts.Trace
	pool  *pool
	tasks table
	sums  sums
	kept  timeline

	incidents       map[incidentKey]*incident
	incidentsOfKind map[facts.IncidentKind]int
	links           map[netip.AddrPort]*link
	// userConnections holds the ids of the connections that programs have made, and not the kernel.
	userConnections map[string]bool
	// lastClosing is the latest end of a client's connection, which a retransmission is blamed on.
	lastClosing *closing
	lost        lostReply

	// The line that is being read.
	line   *parse.Line
	now    instant
	thread thread
	// serial counts the lines, to tell what came after what where they have no times.
	serial int

	clock clock
	// One paste may hold both ends, each with its own uptime.
	clientNow, serverNow instant
	began                instant
	started              int
	// lastAnswered is the order of the newest task that has had a reply.
	lastAnswered int
	// lastSuccess is the serial at which a call last succeeded, and successes has that by procedure.
	lastSuccess int
	successes   map[string]int
	// encoding is the task that holds the transport, where rpcdebug leaves it unnamed.
	encoding *task
	// arrived says that a Receive of arrivedBytes has completed, and no task has claimed it yet.
	arrived      bool
	arrivedBytes int
	// tagsWork says that the trace shows work being posted, without which a search for it is wasted.
	tagsWork bool
}

func newBuilder(host *facts.Host, shared *pool) *builder {
	return &builder{
		host: host, pool: shared, tasks: table{byKey: map[key]*task{}}, incidentsOfKind: map[facts.IncidentKind]int{},
		incidents: map[incidentKey]*incident{}, links: map[netip.AddrPort]*link{}, successes: map[string]int{},
	}
}

// noteLimit records that a bound has cut something which could hide a fault.
func (s *builder) noteLimit(what string, limit int) { parse.NoteLimit(s.host, what, limit) }

// quoteFirst quotes the current line, unless an earlier one is quoted there.
func (s *builder) quoteFirst(source **facts.Source) {
	if *source == nil {
		quoted := s.line.Source()
		*source = &quoted
	}
}

// advance moves to the time of a new line.
func (s *builder) advance(role facts.Role, now *instant) {
	latest := &s.clientNow
	if role == facts.RoleServer {
		latest = &s.serverNow
	}
	// Processors log a little out of order. More than that is another boot or another capture.
	if now.since(latest) < -time.Second {
		s.endCapture()
	}
	s.serial++
	s.now = *now
	if now.scale == timeless {
		return
	}
	*latest = *now
	if s.began.scale == timeless {
		s.began = *now
	}
}

func (s *builder) step(t *task, kind stepKind, a, b int) {
	if !t.ended {
		t.end, t.thread.pid = s.now, s.thread.pid
	}
	t.addStep(s.line, &s.now, kind, a, b)
}

// create adds a task, and drops the oldest if there is no room.
func (s *builder) create(k key) *task {
	if before := s.tasks.find(k); before != nil {
		s.close(before)
	}
	if s.pool.exhausted() && s.tasks.oldest != nil {
		if s.tasks.oldest.waiting() && s.tasks.oldest.isNFS() {
			s.noteLimit("traced calls that wait at one time", mostTasks)
		}
		s.retire(s.tasks.oldest, false)
	}
	t := s.pool.get()
	s.started++
	t.key, t.order, t.input, t.thread, t.start, t.end = k, s.started, s.line.Input, s.thread, s.now, s.now
	s.tasks.add(t)
	return t
}

// task returns the task of a key. One that started before the trace did is made here.
func (s *builder) task(k key) *task {
	if t := s.tasks.find(k); t != nil {
		return t
	}
	return s.create(k)
}

// close ends a task. It stays in the table for a while, since later lines may still name it.
func (s *builder) close(t *task) {
	if t.ended {
		return
	}
	t.ended = true
	if len(s.tasks.ended) == recentTasks {
		s.retire(s.tasks.ended[0], false)
	}
	s.tasks.ended = append(s.tasks.ended, t)
}

// retire counts a task and frees its record. last says that the capture is over.
func (s *builder) retire(t *task, last bool) {
	outcome := t.outcome(last)
	if outcome == facts.TaskUnanswered {
		t.end = s.clientNow
	}
	if last && outcome == facts.TaskOK && s.mayYetBeLost(t) {
		outcome = facts.TaskUnknown
	}
	if len(t.steps) > 0 {
		s.sums.add(t, outcome)
		s.keep(t, outcome, last)
	}
	if s.encoding == t {
		s.encoding = nil
	}
	s.tasks.remove(t)
	s.pool.put(t)
}

func (t *task) outcome(last bool) facts.TaskOutcome {
	switch {
	case t.unsure, interrupted(t.status):
		return facts.TaskUnknown
	case t.broken:
		return facts.TaskFailed
	case t.status != 0:
		return facts.TaskRefused
	case t.answered:
		return facts.TaskOK
	case last && t.waiting() && (t.begun || t.queue != ""):
		return facts.TaskUnanswered
	}
	return facts.TaskUnknown
}

// endCapture settles what is open, since the next lines may be of another time.
func (s *builder) endCapture() {
	s.settleLinks()
	for s.tasks.oldest != nil {
		s.retire(s.tasks.oldest, true)
	}
	for _, latest := range []*instant{&s.serverNow, &s.clientNow} {
		if latest.scale != timeless {
			s.trace.Summary.Last = latest.moment()
		}
		*latest = instant{}
	}
}

func (s *builder) finish() *facts.Trace {
	s.endCapture()
	s.trace.Summary.First = s.began.moment()
	s.sums.write(&s.trace.Summary)
	s.trace.Tasks = s.kept.inOrder()
	s.trace.Incidents = s.listIncidents()
	return &s.trace
}
