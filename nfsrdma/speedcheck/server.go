package speedcheck

import (
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// served is the judgement of what a server was doing.
type served struct {
	assessment
	*facts.ServerLoad
	threads, storage *stage
	// running and blocked are the mean counts of threads, and allBusy the share of the looks that found none idle.
	running, blocked, allBusy float64
	// busiest quotes the clients and exports with the most load.
	busiest []facts.Source
}

func checkServer(p *diagnosis.Pass) {
	load := p.Host.Load.Server
	if load == nil || load.Calls == 0 { // Threads that serve nothing are idle or hung, and not slow.
		return
	}
	s := &served{ServerLoad: load}
	s.title = fmt.Sprintf("Where the time goes on this server, in %s over %s",
		units.Plural(load.Calls, "call"), units.Duration(load.Span))
	s.threads = s.addStage("server threads", "the server's threads", "more threads, or faster processors")
	s.storage = s.addStage("server storage", "the server's storage", "faster disks, or more cache")
	s.describe(p)
	if cpu := p.Host.Load.CPU; starved(cpu) && float64(cpu.Runnable) > 2*s.running {
		s.threads.say("%s", describeCPU(cpu))
		s.blame(s.threads, "less load on its processors", diagnosis.Sighting{
			Condition: condition.ServerCPU, Title: "The server is starved of CPU: " + describeCPU(cpu),
			Evidence: []facts.Source{quoteCPU(cpu)},
		})
	}
	s.judgeDisks()
	s.judgeThreads()
	s.publish(p)
}

// perCall shares out the time of that many threads among the calls.
func (s *served) perCall(threads float64) time.Duration {
	return time.Duration(threads * float64(s.Span) / float64(s.Calls))
}

func (s *served) describe(p *diagnosis.Pass) {
	share := 1 / float64(max(len(s.Looks), 1))
	for _, look := range s.Looks {
		s.running += share * float64(look.Running)
		s.blocked += share * float64(look.Blocked)
		if look.Running+look.Blocked >= s.Threads {
			s.allBusy += share
		}
	}
	if len(s.Looks) > 0 {
		s.threads.costs(s.perCall(s.running))
		s.threads.say("%.1f of %d busy on average", s.running+s.blocked, s.Threads)
		s.storage.costs(s.perCall(s.blocked))
		s.storage.say("%.1f threads wait for it", s.blocked)
	}
	if len(s.Looks) > 0 && s.running+s.blocked < float64(s.Threads)/2 {
		s.spare = "The server has threads to spare."
	}
	if len(s.Disks) > 0 {
		s.storage.say("%s", s.describeDisk(s.Disks[0]))
	}

	table := diagnosis.Table{Title: "The busiest clients and exports", Columns: []string{"who", "load"}}
	add := func(who, load string) {
		table.Rows = append(table.Rows, []string{who, load})
		s.busiest = append(s.busiest, quote("load", "%s: %s", who, load))
	}
	const few = 3
	for _, c := range s.Clients[:min(len(s.Clients), few)] {
		add(c.Address.String(), units.Count(int64(rate(c.Packets, s.Span)))+" RDMA packets a second")
	}
	for _, e := range s.Exports[:min(len(s.Exports), few)] {
		add(e.Path+" to "+e.Clients, units.ByteRate(rate(e.Bytes, s.Span)))
	}
	if len(table.Rows) > 0 {
		p.Show(table)
	}
}

func (s *served) describeDisk(d facts.DiskLoad) string {
	var times []string
	if d.Reads > 0 {
		times = append(times, units.Duration(d.ReadTime)+" a read")
	}
	if d.Writes > 0 {
		times = append(times, units.Duration(d.WriteTime)+" a write")
	}
	return fmt.Sprintf("%s takes %s at %s", d.Name, diagnosis.List(times), units.ByteRate(rate(d.Bytes, s.Span)))
}

// judgeDisks lets pass a disk whose requests wait because it is streaming, and one for which no thread waits.
func (s *served) judgeDisks() {
	const streaming = 50e6
	for _, d := range s.Disks {
		sighting := diagnosis.Sighting{Condition: condition.SlowStorage, Names: diagnosis.Names{"export": d.Export}}
		switch {
		case rate(d.Bytes, s.Span) >= streaming, len(s.Looks) > 0 && s.blocked < 0.5:
			continue
		case d.Reads >= fewCalls && d.ReadTime >= slowRead:
		case d.Writes >= fewCalls && d.WriteTime >= slowRead:
			sighting.Condition = condition.SlowCommits
		default:
			continue
		}
		sighting.Title = fmt.Sprintf("The disk under %s is slow: %s", d.Export, s.describeDisk(d))
		sighting.Evidence = append([]facts.Source{quote("/proc/diskstats", "%s: %s and %s in %s", d.Name,
			units.Plural(d.Reads, "read"), units.Plural(d.Writes, "write"), units.Duration(s.Span))}, s.busiest...)
		s.blame(s.storage, "faster or less loaded disks", sighting)
		return
	}
}

// judgeThreads lets pass threads that are all at work on short calls, for which no call waits long.
func (s *served) judgeThreads() {
	const mostly = 0.75
	turn := s.perCall(float64(s.Threads))
	if s.allBusy < mostly || turn < longThreadWait/5 || s.blocked < s.running && turn < 4*longThreadWait {
		return
	}
	s.blame(s.threads, "more threads", diagnosis.Sighting{
		Condition: condition.BusyThreads, Evidence: s.busiest,
		Names: diagnosis.Names{"more_threads": max(4*s.Threads, 32), "seen_on_server": true},
		Title: fmt.Sprintf("nfsd has %s, all busy %.0f%% of the time: each call holds one for %s",
			units.Plural(s.Threads, "thread"), 100*s.allBusy, units.Duration(turn)),
	})
}
