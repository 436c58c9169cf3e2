package speedcheck

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

const (
	// smallReadAhead is half of Linux's default.
	smallReadAhead = 64 << 10
	// fewCredits is the default of the oldest servers.
	fewCredits = 16
)

// judgeSettings adds what bounds the client's speed whatever was measured. readTime, which may be nil, says how
// long a read of some size took.
func (a *assessment) judgeSettings(p *diagnosis.Pass, readTime func(size int) time.Duration) {
	m, client := p.Target.Mount, a.stages[0]
	if m == nil {
		return
	}
	if size, known := p.Host.Tuning.ReadAhead[m.DeviceNumber]; known {
		p.Measure("read_ahead_bytes", float64(size), nil)
		a.judgeReadAhead(m, size, readTime)
	}
	a.judgeCredits(p.Host, m)
	for _, option := range []string{"noac", "sync"} {
		if _, set := m.Options[option]; set {
			client.say("%s makes each write wait", option)
			break
		}
	}
	if m.RSize > 0 && m.RSize <= smallTransfer {
		client.say("rsize is %s", units.Exact(m.RSize))
		client.slow, client.lift = true, "a larger rsize" // The check of the mount's options reports it.
		a.blamed = cmp.Or(a.blamed, client)
	}
	if path := p.Target.Path; path != nil && slices.Contains(p.Host.Tuning.StrictIOMMU, path.Device) {
		client.say("the IOMMU is strict")
		a.note(diagnosis.Sighting{
			Condition: condition.StrictIOMMU, IfHarmful: true,
			Title:    "The IOMMU of " + path.Device + " is in strict mode, which slows the kernel's transfers",
			Evidence: []facts.Source{quote("/sys/class/infiniband/"+path.Device+"/device/iommu_group/type", "DMA")},
		})
	}
}

func (a *assessment) judgeReadAhead(m *facts.Mount, size int, readTime func(size int) time.Duration) {
	const page = 4096
	client, amount, allows := a.stages[0], units.Exact(size), ""
	if fetched := max(size, page); readTime != nil && readTime(fetched) > 0 {
		allows = units.ByteRate(rate(fetched, readTime(fetched)))
	}
	if size >= smallReadAhead {
		client.say("read-ahead %s", amount)
		if size < m.RSize {
			client.lift = "a larger read-ahead, or several streams"
		}
		return
	}
	title := fmt.Sprintf("%s has a read-ahead of only %s", mountName(m), amount)
	if allows == "" {
		client.say("read-ahead only %s", amount)
	} else {
		client.say("read-ahead of %s allows about %s", amount, allows)
		title += ", which holds a reader of small blocks to about " + allows
	}
	a.blame(client, "a larger read-ahead", diagnosis.Sighting{
		Condition: condition.SmallReadAhead, Title: title, Names: diagnosis.Names{"bdi": m.DeviceNumber},
		Evidence: []facts.Source{quote("/sys/class/bdi/"+m.DeviceNumber+"/read_ahead_kb", "%d", size>>10)},
	})
}

func (a *assessment) judgeCredits(host *facts.Host, m *facts.Mount) {
	var most *facts.TransportState
	for _, c := range m.Transports {
		// A new connection has one credit until its first reply, and so has one that gets no replies.
		answered := c.CounterChanges["recvs"] > 0 && c.CounterChanges["connect_count"] == 0
		if s := c.State; s.Has("CONNECTED") && (s.Credits > 1 || s.Credits == 1 && answered) &&
			(most == nil || s.Credits > most.Credits) {
			most = s
		}
	}
	if most == nil || most.Credits >= fewCredits {
		return
	}
	s := diagnosis.Sighting{
		Condition: condition.FewCredits, Side: diagnosis.Server, Names: diagnosis.Names{"server_limit": true},
	}
	limit := "the server grants no more credits"
	if slots := host.Tuning.RDMASlots; slots > 0 && slots <= most.Credits {
		limit = fmt.Sprintf("rdma_slot_table_entries is %d", slots)
		s.Side, s.Names = diagnosis.Client, diagnosis.Names{"client_limit": true}
	}
	s.Title = fmt.Sprintf("%s may have only %s under way on a connection: %s",
		mountName(m), units.Plural(most.Credits, "call"), limit)
	s.Evidence = []facts.Source{
		quote("/sys/kernel/sunrpc", "the connection has %s", units.Plural(most.Credits, "credit")),
	}
	a.stages[0].say("only %s", units.Plural(most.Credits, "credit"))
	a.blame(a.stages[0], "more credits", s)
}
