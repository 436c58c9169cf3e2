package server

import (
	"fmt"
	"strconv"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func checkThreadsInRDMA(p *diagnosis.Pass, s *facts.Server) {
	// It takes two readings, with no call served between them, to tell stuck from busy.
	if len(s.ThreadsInRDMA) == 0 || s.Threads == nil || s.CounterChanges == nil || s.CounterChanges["rpc_calls"] > 0 {
		return
	}
	f := diagnosis.Sighting{
		Title: fmt.Sprintf("%d of the %d nfsd threads are blocked, waiting for the RDMA adapter",
			len(s.ThreadsInRDMA), *s.Threads),
		Evidence: firstFew(s.ThreadsInRDMA),
	}
	if len(s.ThreadsInRDMA) < *s.Threads {
		f.Severity, f.Confidence = diagnosis.Warning, diagnosis.Possible
	}
	p.Report(f)
}

func checkFrozenThreads(p *diagnosis.Pass, s *facts.Server) {
	if len(s.ThreadsFrozen) > 0 && s.Threads != nil {
		p.Report(diagnosis.Sighting{
			Title: fmt.Sprintf("A frozen file system holds %d of the %d nfsd threads",
				len(s.ThreadsFrozen), *s.Threads),
			Evidence: firstFew(s.ThreadsFrozen),
		})
	}
}

func checkThreadCount(p *diagnosis.Pass, s *facts.Server) {
	if !running(s) {
		return
	}
	p.Measure("server_threads", float64(*s.Threads), nil)
	if len(s.Clients) <= *s.Threads {
		p.Clear("%s", units.Plural(*s.Threads, "nfsd thread"))
		return
	}
	p.Report(diagnosis.Sighting{
		Title:    fmt.Sprintf("nfsd has %s for %d clients", units.Plural(*s.Threads, "thread"), len(s.Clients)),
		Evidence: []facts.Source{s.ThreadsSource},
	})
}

func checkQueues(p *diagnosis.Pass, s *facts.Server) {
	const (
		starved = "rdma_stat_sq_starve"
		// fewestCredits is the default of the oldest kernels.
		fewestCredits = 16
	)
	quote := func(name string, value uint64) []facts.Source {
		return []facts.Source{{Name: svcrdmaDir + name, Text: strconv.FormatUint(value, 10)}}
	}
	if credits, seen := s.Settings["max_requests"]; seen && credits < fewestCredits && listens(s) {
		p.Report(diagnosis.Sighting{
			Title: fmt.Sprintf("The server allows each connection only %s at a time",
				units.Plural(int(credits), "call")),
			Evidence: quote("max_requests", credits),
		})
	}
	switch total, seen := s.Counters[starved]; {
	case s.CounterChanges[starved] > 0:
		p.Report(diagnosis.Sighting{
			Title: "Replies had to wait for a full send queue during the run, " +
				units.Count(s.CounterChanges[starved]) + " in all",
			Evidence: quote(starved, total),
		})
	case total > 0:
		p.Report(diagnosis.Sighting{
			Title:    "Replies have waited for a full send queue since boot, " + units.Count(total) + " in all",
			Evidence: quote(starved, total), Severity: diagnosis.Info,
		})
	case seen:
		p.Clear("svcrdma has received %s calls, and its send queues were never full",
			units.Count(s.Counters["rdma_stat_recv"]))
	}
}

func checkLeases(p *diagnosis.Pass, s *facts.Server) {
	var absent []facts.Source
	for _, c := range s.Clients {
		// NFSv4.0 calls back over a TCP connection of its own, which firewalls often stop, to no harm.
		noCallback := c.Version != "4.0" && (c.Callback == "DOWN" || c.Callback == "FAULT")
		if (leaseRanOut(c) || noCallback) && concerns(s, c.Address) {
			absent = append(absent, c.Source)
		}
	}
	if absent == nil {
		return
	}
	p.Report(diagnosis.Sighting{
		Title: fmt.Sprintf("Out of touch with the server: %d of %s",
			len(absent), units.Plural(len(s.Clients), "NFSv4 client")),
		Evidence: firstFew(absent),
	})
}

func leaseRanOut(c facts.ServerClient) bool { return c.Status == "courtesy" || c.Status == "expirable" }
