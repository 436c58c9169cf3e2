package probecheck

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// direction has the calls of rising size that went one way.
type direction struct {
	facts.Climb
	// way is "to" or "from".
	way    string
	proven int
}

func (p probed) directions() []direction {
	return []direction{{p.ToServer, "to", p.ProvenToServer}, {p.FromServer, "from", p.ProvenFromServer}}
}

// ordinary reports whether any mount makes such calls, so that a server has no reason to turn them down.
func (d direction) ordinary() bool { return d.Method == "READ" || d.Method == "READDIR" }

func (d direction) failures() []facts.Attempt {
	return slices.DeleteFunc(slices.Clone(d.Steps), facts.Attempt.Arrived)
}

// evidence shows the largest size that passed, and each failure.
func (d direction) evidence() (lines []facts.Source) {
	for _, step := range d.Steps {
		if step.Size == d.proven || !step.Arrived() {
			lines = append(lines, attemptLine(fmt.Sprintf("%s %s the server", units.Bytes(step.Size), d.way), &step))
		}
	}
	if d.File != "" {
		lines = append(lines, line("the replies were the start of %s in the export", d.File))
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
func (p probed) dropsFullPackets(d direction) bool {
	failures := d.failures()
	if d.Lost == 0 || d.proven >= p.fullPacket() || len(failures) == 0 {
		return false
	}
	last := failures[len(failures)-1]
	return last.Failure.RDMA != nil && (!p.sendFailed(last) || p.outcomeOf(last).Silent())
}

var sizesChecks = []diagnosis.Check{pathMTU, transferFailed}

var pathMTU = diagnosis.Check{
	For: condition.PathMTU, Weight: unlessMountReads,
	Run: onProbe(func(p probed) {
		for _, d := range p.directions() {
			if p.dropsFullPackets(d) {
				p.Report(mtuSighting(p, d))
				return
			}
		}
		if min(p.ProvenToServer, p.ProvenFromServer) >= p.fullPacket() {
			p.Vouch("full packets cross both ways")
		}
	}),
}

func mtuSighting(p probed, d direction) diagnosis.Sighting {
	arriving := "Tiny messages"
	if d.proven > 0 {
		arriving = "Messages of " + units.Bytes(d.proven)
	}
	f := diagnosis.Sighting{
		Title: fmt.Sprintf("%s %s %s arrive, %s never do: an MTU mismatch",
			arriving, d.way, p.server(), units.Bytes(d.Lost)),
		Evidence: d.evidence(),
		Names:    diagnosis.Names{},
	}
	if p.fabric() == topology.InfiniBand {
		f.Confidence = diagnosis.Possible
		return f
	}
	if route := p.Target.Path; route != nil && len(route.Interfaces) > 0 {
		if link := p.Host.Interface(route.Interfaces[0]); link != nil && link.MTU > 0 {
			f.Names["mtu"] = fmt.Sprint("MTU ", link.MTU)
			f.Evidence = append(f.Evidence,
				line("%s has MTU %d, which makes RDMA packets of %s", link.Name, link.MTU, units.Bytes(p.fullPacket())))
		}
	}
	if d.way == "from" {
		f.Detail = "The way to the server carries full packets, so look at the server's interface first."
	}
	const packetAtMTU1500 = 1024
	if d.proven < packetAtMTU1500 || p.fullPacket() <= packetAtMTU1500 {
		f.Names["already_small"] = "yes"
	}
	return f
}

var transferFailed = diagnosis.Check{
	For: condition.TransferFailed, Weight: unlessMountReads,
	Run: onProbe(func(p probed) {
		if !p.Connected() {
			if len(p.Nulls) > 0 && p.sendFailed(p.Nulls[0]) {
				p.Report(diagnosis.Sighting{
					Title: fmt.Sprintf("RDMA connects to %s, but not even a small message is delivered", p.listener()),
					Detail: "Data takes another way through adapters and switches than connect requests do, " +
						"so its priority or service level may be dropped, paused or filtered.",
					Evidence: p.firstCallEvidence(),
				})
			}
			return
		}
		showSizes(p)
		sound := true
		for _, d := range p.directions() {
			sound = judgeSizes(p, d) && sound
		}
		switch {
		case sound && p.ProvenToServer > 0 && p.ProvenFromServer > 0:
			p.Vouch("connects; carries %s to the server and %s back",
				units.Exact(p.ProvenToServer), units.Exact(p.ProvenFromServer))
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

func judgeSizes(p probed, d direction) (sound bool) {
	failures := d.failures()
	if len(failures) == 0 {
		switch {
		case d.proven < p.fullPacket() && (d.Stopped != "" || !p.Finished):
			p.Skip("full packets %s the server were not tried: %s", d.way, cmp.Or(d.Stopped, "the time ran out"))
		case d.Stopped != "":
			p.Skip("sizes above %s %s the server were not tried: %s", units.Exact(d.proven), d.way, d.Stopped)
		}
		return true
	}
	last := failures[len(failures)-1]
	f := diagnosis.Sighting{Evidence: d.evidence()}
	transfer := fmt.Sprintf("%s %s %s", units.Bytes(last.Size), d.way, p.server())
	// A transport gives up only after seconds of retries, so a quicker end was the server's decision.
	hungUp := last.Took < time.Second && !p.sendFailed(last)
	switch {
	case p.dropsFullPackets(d):
		p.Skip("larger sizes were not tried, as %s are lost", units.Bytes(d.Lost))
		return false
	case d.Lost > 0 && !d.ordinary() && (hungUp || last.Failure.Malformed):
		p.Skip("sizes above %s %s the server: it hangs up on so large a %s call",
			units.Exact(d.proven), d.way, d.Method)
		return true
	case last.Size > d.proven && (d.Lost == 0 || d.proven < p.fullPacket()):
		f.Title = "A transfer of " + transfer + " failed"
		f.Detail = "An MTU mismatch is not ruled out."
		if d.Stopped != "" {
			f.Evidence = append(f.Evidence, line("the test ended there: %s", d.Stopped))
		}
	case last.Size > d.proven:
		f.Title = "Transfers of " + transfer + " fail, though smaller ones arrive"
		f.Detail = "Full packets cross, so it is not the MTU."
	default:
		f.Title = "A transfer of " + transfer + " failed, and passed when it was repeated"
		f.Detail, f.Severity = "A busy host can do this once.", diagnosis.Warning
		if len(failures) == 1 {
			f.Severity = diagnosis.Info
		}
	}
	p.Report(f)
	return last.Size <= d.proven
}

func showSizes(p probed) {
	table := diagnosis.Table{
		Title: "Test calls of rising size", Columns: []string{"size", "direction", "time", "result"}, Detail: true,
	}
	for _, d := range p.directions() {
		for _, step := range d.Steps {
			result := "ok"
			if !step.Arrived() {
				result = describe(step.Failure)
			}
			table.Rows = append(table.Rows,
				[]string{units.Exact(step.Size), d.way + " the server", units.Duration(step.Took), result})
		}
		p.Measure("proven_message_bytes", float64(d.proven), map[string]string{"direction": d.way + "_server"})
	}
	if len(table.Rows) > 0 {
		p.Show(table)
	}
}
