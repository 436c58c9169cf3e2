package probe

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/neighbour"
)

// Silence alone takes eight seconds to mean anything: a request may be lost, or a server slow to accept.
// This file ends the wait sooner where something else shows that no answer can come.
const (
	// leastWait gives the calls their chance even then, and lets TCP repeat its handshake.
	leastWait = 2500 * time.Millisecond
	// slowConnect is the time after which a connect is looked into, though the host answers in other ways.
	slowConnect = 4 * time.Second
)

// signal happens once, and may be raised from several goroutines.
type signal struct {
	raised chan struct{}
	raise  func()
}

func newSignal() signal {
	raised := make(chan struct{})
	return signal{raised, sync.OnceFunc(func() { close(raised) })}
}

func (s signal) happened() bool {
	select {
	case <-s.raised:
		return true
	default:
		return false
	}
}

// signs is how the parts of a probe tell each other how they fare.
type signs struct {
	// heardTCP is raised by anything that comes from the server's address without RDMA, and heardRDMA by a connection.
	heardTCP, heardRDMA signal
	rdmaDone            signal
	// giveUpTCP and giveUpRDMA end the waits for a first answer.
	giveUpTCP, giveUpRDMA signal
}

func newSigns() signs { return signs{newSignal(), newSignal(), newSignal(), newSignal(), newSignal()} }

func (s signs) heardNothing() bool { return !s.heardTCP.happened() && !s.heardRDMA.happened() }

// await returns after a time, or sooner if one of two things happens. Either may be nil.
func await(ctx context.Context, limit time.Time, first, second <-chan struct{}) {
	select {
	case <-ctx.Done():
	case <-time.After(time.Until(limit)):
	case <-first:
	case <-second:
	}
}

// heedFirewall stops waiting for what this host's own rules drop.
func (p *prober) heedFirewall(ctx context.Context, started time.Time) {
	path := p.target.Path
	dropsRDMA := path.FirewallFor(p.target.Port, false).Drops()
	dropsTCP := path.FirewallFor(int(builtinclient.Config(p.target).TCPPort), true).Drops()
	if !dropsRDMA {
		return
	}
	await(ctx, started.Add(leastWait), p.heardRDMA.raised, p.rdmaDone.raised)
	if !p.heardRDMA.happened() {
		p.giveUpRDMA.raise()
	}
	if dropsTCP {
		p.stopAwaitingTCP(ctx, started)
	}
}

// stopAwaitingTCP gives up on a host that has not answered without RDMA.
func (p *prober) stopAwaitingTCP(ctx context.Context, started time.Time) {
	await(ctx, started.Add(leastWait), p.heardTCP.raised, p.tcpDone)
	if !p.heardTCP.happened() {
		p.giveUpTCP.raise()
	}
}

// explainSilence looks at the next hop and the server's name, as soon as the server seems to be in trouble.
// If it answers as it should, nothing is sent.
func (p *prober) explainSilence(ctx context.Context, started time.Time) {
	if !p.awaitTrouble(ctx, started) {
		return
	}
	var beside sync.WaitGroup
	defer beside.Wait()
	beside.Go(func() { p.lookUpName(ctx) })

	// Without ARP, or against it, a server may still be reached through a static entry. It has then been heard by now.
	if hop := p.ask(ctx, neighbour.StoredHostFirst); hop.Silent() || hop.Static() && hop.Contradicted() {
		await(ctx, started.Add(leastWait), p.heardTCP.raised, p.heardRDMA.raised)
		if p.heardNothing() {
			p.giveUpRDMA.raise()
			p.giveUpTCP.raise()
		}
	}
}

func (p *prober) ask(ctx context.Context, audience neighbour.Audience) *facts.NextHop {
	hop := p.askNextHop(ctx, p.target.Path, p.target.Address, audience)
	p.record(ctx, func(r *facts.Probe) { r.NextHop = hop })
	return hop
}

// followUpNextHop goes on from an entry that was learnt, when no connect has succeeded and all waits are over.
func (p *prober) followUpNextHop(ctx context.Context) {
	hop, tcp := p.result.NextHop, p.result.TCP.NFS
	switch {
	case hop == nil || len(hop.Answers) == 0 || hop.Static() || p.heardRDMA.happened():
	case hop.Contradicted():
		// The answer has mended the entry, upon which the kernel has ended the connect that used it.
		p.started = time.Now()
		p.overRDMA(ctx)
	case tcp != nil && !tcp.Arrived() && tcp.Failure.Connecting && hop.HardwareAddress != "":
		p.ask(ctx, neighbour.AllHosts) // The host that it leads to may not be the server.
	}
}

func (p *prober) awaitTrouble(ctx context.Context, started time.Time) bool {
	await(ctx, started.Add(hostDelay), p.heardTCP.raised, p.heardRDMA.raised)
	if p.heardNothing() {
		return ctx.Err() == nil
	}
	await(ctx, started.Add(slowConnect), p.heardRDMA.raised, p.rdmaDone.raised)
	if p.heardRDMA.happened() {
		select {
		case <-p.rdmaDone.raised:
		case <-ctx.Done():
		}
	}
	r := p.soFar()
	failed := slices.ContainsFunc(r.Connects, func(connect facts.Attempt) bool { return connect.Failure != nil })
	return ctx.Err() == nil && (failed || !p.rdmaDone.happened())
}

func (p *prober) soFar() *facts.Probe {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return snapshot(&p.result)
}
