package probecheck

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// climb is one direction's calls of rising size.
type climb struct {
	facts.Climb
	// way is "to" or "from".
	way    string
	proven int
}

func (p probed) climbs() []climb {
	return []climb{{p.ToServer, "to", p.ProvenToServer}, {p.FromServer, "from", p.ProvenFromServer}}
}

// fromStorage reports whether the calls were those that any mount makes, which a server has no reason to turn down.
func (c climb) fromStorage() bool { return c.Method == "READ" || c.Method == "READDIR" }

func (c climb) failures() []facts.Attempt {
	return slices.DeleteFunc(slices.Clone(c.Steps), facts.Attempt.Arrived)
}

// evidence shows the largest size that passed, and each failure.
func (c climb) evidence() (lines []facts.Source) {
	for _, step := range c.Steps {
		if step.Size == c.proven || !step.Arrived() {
			lines = append(lines, attemptLine(fmt.Sprintf("%s %s the server", units.Bytes(step.Size), c.way), &step))
		}
	}
	if c.File != "" {
		lines = append(lines, line("the replies were the start of %s in the export", c.File))
	}
	return lines
}

// fullPacket is the smallest message that fills a packet.
func (p probed) fullPacket() int {
	if p.fabric() == topology.IWARP {
		return 9000 // A TCP segment, in the largest usual frame.
	}
	if p.Endpoint != nil && p.Endpoint.PathMTU > 0 {
		return p.Endpoint.PathMTU
	}
	return 4096
}

// dropsFullPackets reports whether a size vanishes each time, and no full packet has ever crossed.
func (p probed) dropsFullPackets(c climb) bool {
	vanished := func(step facts.Attempt) bool {
		rdma := step.Failure.RDMA
		return rdma != nil && (!sendFailed(step.Failure) || codes.Completion(rdma.Completion).Name == "RETRY_EXC_ERR")
	}
	failures := c.failures()
	return c.Lost > 0 && c.proven < p.fullPacket() && len(failures) > 0 && vanished(failures[len(failures)-1])
}

var pathMTU = diagnosis.Check{
	For: condition.PathMTU,
	Run: onProbe(func(p probed) {
		for _, c := range p.climbs() {
			if p.dropsFullPackets(c) {
				p.fail(mtuFinding(p, c))
				return
			}
		}
		if min(p.ProvenToServer, p.ProvenFromServer) >= p.fullPacket() {
			p.Vouch("full packets cross both ways")
		}
	}),
}

func mtuFinding(p probed, c climb) diagnosis.Sighting {
	f := diagnosis.Sighting{
		Title:    fmt.Sprintf("Messages of %s %s %s arrive, %s never do: an MTU mismatch", units.Bytes(c.proven), c.way, p.server(), units.Bytes(c.Lost)),
		Evidence: c.evidence(),
	}
	if c.proven == 0 {
		f.Title = fmt.Sprintf("Tiny messages %s %s arrive, %s never do: an MTU mismatch", c.way, p.server(), units.Bytes(c.Lost))
	}
	if p.fabric() == topology.InfiniBand {
		f.Confidence = diagnosis.Possible
		f.Explanation = "On InfiniBand the subnet manager sets the path's MTU. Either it allows more than a link can carry, " +
			"or a bad cable damages long packets."
		f.Fix = []string{"Look for links with errors:  ibqueryerrors", "Compare active_mtu on both hosts with the partition's mtu in the subnet manager's partitions.conf:  ibv_devinfo"}
		return f
	}
	if p.fabric() == topology.IWARP {
		f.Explanation = "A switch port or router between the hosts has a smaller MTU than they do, and drops large frames in silence. " +
			"Mounting and small files work, and large reads or writes hang."
	}

	ours := "this host's MTU"
	if route := p.Target.Path; route != nil && len(route.Interfaces) > 0 {
		if link := p.Host.Interface(route.Interfaces[0]); link != nil && link.MTU > 0 {
			ours = fmt.Sprintf("MTU %d", link.MTU)
			f.Evidence = append(f.Evidence, line("%s has MTU %d, which makes RDMA packets of %s", link.Name, link.MTU, units.Bytes(p.fullPacket())))
		}
	}
	onServer := "Set " + ours + " on the server's interface; see what it has there:  ip link"
	onSwitches := "Set at least " + ours + " on every switch port, router and tunnel between the hosts"
	if f.Fix = []string{onSwitches, onServer}; c.way == "from" {
		f.Fix = []string{onServer, onSwitches} // The way there carries full packets, so the sender is the first suspect.
	}
	// 1500 makes RoCE packets of 1,024 bytes.
	if c.proven >= 1024 && p.fullPacket() > 1024 {
		f.Fix = append(f.Fix, "Or lower it here, and mount again:  ip link set "+p.routeInterface()+" mtu 1500")
	}
	return f
}

var transferFailed = diagnosis.Check{
	For: condition.TransferFailed,
	Run: onProbe(func(p probed) {
		if !p.Connected() {
			if len(p.Nulls) > 0 && sendFailed(p.Nulls[0].Failure) {
				p.fail(diagnosis.Sighting{
					Title: fmt.Sprintf("RDMA connects to %s, but not even a small message is delivered", p.listener()),
					Explanation: "Connect requests and data take different ways through adapters and switches. The data's priority or " +
						"service level may be dropped or paused, its packets filtered, or an adapter may have failed.",
					Evidence: []facts.Source{attemptLine("NULL call over RDMA", &p.Nulls[0])},
				})
			}
			return
		}
		showClimbs(p)
		sound := true
		for _, c := range p.climbs() {
			sound = judgeClimb(p, c) && sound
		}
		switch {
		case sound && p.ProvenToServer > 0 && p.ProvenFromServer > 0:
			p.Vouch("connects; carries %s to the server and %s back", units.Exact(p.ProvenToServer), units.Exact(p.ProvenFromServer))
		case sound && p.ProvenToServer > 0:
			p.Vouch("connects; carries %s to the server", units.Exact(p.ProvenToServer))
		case sound:
			p.Vouch("connects and carries small calls")
		}
		if file := p.FromServer.File; file != "" && sound {
			p.Vouch("read the start of %s", path.Join(p.Target.Export, file))
		}
	}),
}

func judgeClimb(p probed, c climb) (sound bool) {
	failures := c.failures()
	if len(failures) == 0 {
		switch {
		case c.proven < p.fullPacket() && (c.Stopped != "" || !p.Finished):
			p.Skip("full packets %s the server were not tried: %s", c.way, cmp.Or(c.Stopped, "the time ran out"))
		case c.Stopped != "":
			p.Skip("sizes above %s %s the server were not tried: %s", units.Exact(c.proven), c.way, c.Stopped)
		}
		return true
	}
	last := failures[len(failures)-1]
	f := diagnosis.Sighting{Evidence: c.evidence()}
	// A transport gives up only after seconds of retries, so a quicker end was the server's decision.
	hungUp := last.Took < time.Second && !sendFailed(last.Failure)
	switch {
	case p.dropsFullPackets(c):
		p.Skip("larger sizes were not tried, as %s are lost", units.Bytes(c.Lost))
		return false
	case c.Lost > 0 && !c.fromStorage() && (hungUp || last.Failure.Malformed):
		p.Skip("sizes above %s %s the server: it hangs up on so large a %s call", units.Exact(c.proven), c.way, c.Method)
		return true
	case last.Size > c.proven:
		f.Title = fmt.Sprintf("Transfers of %s %s %s fail, though smaller ones arrive", units.Bytes(last.Size), c.way, p.server())
		if c.Lost == 0 || c.proven < p.fullPacket() {
			f.Title = fmt.Sprintf("A transfer of %s %s %s failed", units.Bytes(last.Size), c.way, p.server())
			f.Explanation = "The cause is open: " + cmp.Or(c.Stopped, "the evidence shows how it ended") +
				". An MTU mismatch, a link that went down and a failing adapter or server all do this."
		}
	default:
		f.Title = fmt.Sprintf("A transfer of %s %s %s failed, and passed when it was repeated", units.Bytes(last.Size), c.way, p.server())
		f.Explanation = "A busy host can do this once. If it recurs, the path loses packets in bursts."
		if f.Severity = diagnosis.Warning; len(failures) == 1 {
			f.Severity = diagnosis.Info
		}
	}
	p.fail(f)
	return last.Size <= c.proven
}

func showClimbs(p probed) {
	table := diagnosis.Table{Title: "Calls of rising size, by the own client", Columns: []string{"size", "direction", "time", "result"}, Detail: true}
	for _, c := range p.climbs() {
		for _, step := range c.Steps {
			result := "ok"
			if !step.Arrived() {
				result = step.Failure.Message
			}
			table.Rows = append(table.Rows, []string{units.Exact(step.Size), c.way + " the server", units.Duration(step.Took), result})
		}
		p.Measure("proven_message_bytes", float64(c.proven), map[string]string{"direction": c.way + "_server"})
	}
	if len(table.Rows) > 0 {
		p.Show(table)
	}
}
