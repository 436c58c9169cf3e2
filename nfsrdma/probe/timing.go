package probe

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
)

const (
	// A few rounds show a quick server to be quick. One that looks slow gets more, in case it was a passing stall.
	fewRounds, mostRounds = 5, 15
	briskRound            = 15 * time.Millisecond
	roundsBudget          = 2 * time.Second
	// roundPause lets the server clear away a round's connection before the next is timed.
	roundPause = 5 * time.Millisecond

	// leastBulk is the size from which a call's time says something about bandwidth.
	leastBulk             = 64 << 10
	fewBulks, mostBulks   = 3, 6
	bulkBudget, slowBulks = 400 * time.Millisecond, 1500 * time.Millisecond
)

// roundTimer makes the exchanges of a round. What has failed once is not tried again.
type roundTimer struct {
	// rdma is nil where this program cannot use RDMA.
	rdma, tcp *nfs.Client
	server    netip.AddrPort
	timeout   time.Duration

	reachable, servesTCP bool
}

// timeSmallCalls takes turns between the exchanges of a round, so that each meets the same load. An earlier call
// took about usual. Without a client for RDMA, TCP stands in for it.
func (p *prober) timeSmallCalls(ctx context.Context, rdma *nfs.Client, usual time.Duration) {
	config := builtinclient.Config(p.target)
	t := roundTimer{
		rdma: rdma, tcp: nfs.New(config), server: netip.AddrPortFrom(config.Server, config.TCPPort), reachable: true,
	}
	t.timeout = 300*time.Millisecond + 2*usual // A server that filters TCP is not waited for much longer.
	t.tcp.RPC.Timeout = 3 * t.timeout
	defer p.close(ctx, t.tcp)

	var rounds []facts.Round
	for started := time.Now(); !enoughRounds(rounds, time.Since(started)); time.Sleep(roundPause) {
		round := t.round(ctx, len(rounds))
		if rdma != nil && round.OverRDMA == 0 {
			p.reconnect(ctx)
			return
		}
		rounds = append(rounds, round)
		p.record(ctx, func(r *facts.Probe) { r.Timing.Rounds = slices.Clip(rounds) })
	}
}

func (t *roundTimer) round(ctx context.Context, number int) (round facts.Round) {
	overRDMA := func() {
		if t.rdma != nil {
			round.OverRDMA = timed(func() error { return t.rdma.Null(ctx, 0, false) })
		}
	}
	overTCP := func() {
		if t.servesTCP {
			round.OverTCP = timed(func() error { return t.tcp.Null(ctx, 0, false) })
			t.servesTCP = round.OverTCP > 0
		}
	}
	// The second call may find the thread that the first has waited for, so they swap places.
	calls := []func(){overRDMA, overTCP}
	calls[number%2]()
	calls[1-number%2]()
	if t.reachable {
		round.Handshake, round.Wire = handshake(ctx, t.server, t.timeout)
		t.reachable = round.Handshake > 0
	}
	if number == 0 {
		t.servesTCP = t.reachable && t.tcp.RPC.Connect(ctx) == nil
	}
	return round
}

// timeWithoutRDMA serves a container, or a host without rdma-core, whose mount works all the same.
func (p *prober) timeWithoutRDMA(ctx context.Context) {
	if tcp := p.result.TCP.NFS; p.result.NotRun != "" && p.target.Mount != nil && tcp != nil && tcp.Arrived() {
		p.timeSmallCalls(ctx, nil, tcp.Took)
	}
}

func enoughRounds(rounds []facts.Round, spent time.Duration) bool {
	brisk := 0
	for _, round := range rounds {
		if cmp.Or(round.OverRDMA, round.OverTCP) < briskRound && round.Wire < briskRound/5 {
			brisk++
		}
	}
	return brisk >= fewRounds || len(rounds) >= mostRounds || len(rounds) > 1 && spent > roundsBudget
}

// timed returns how long a call took, and 0 if it failed.
func timed(call func() error) time.Duration {
	if made := attempt(0, call); made.Failure == nil {
		return made.Took
	}
	return 0
}

// handshake times a TCP connect. A refusal comes from the server's kernel too, and does as well.
func handshake(ctx context.Context, server netip.AddrPort, timeout time.Duration) (took, wire time.Duration) {
	dialer, started := net.Dialer{Timeout: timeout, KeepAlive: -1}, time.Now()
	conn, err := dialer.DialTCP(ctx, "tcp", netip.AddrPort{}, server)
	took = time.Since(started)
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return took, 0
	case err != nil:
		return 0, 0
	}
	defer conn.Close()
	return took, wireTime(conn)
}

// timeLargeCalls repeats the last call of the climb to the server.
func (p *prober) timeLargeCalls(ctx context.Context) {
	bulk := timeBulk(p.result.ToServer, func(size int) error { return p.client.Null(ctx, size, false) })
	p.record(ctx, func(r *facts.Probe) { r.Timing.ToServer = bulk })
}

// timeLargeReads repeats the last READ of the climb from the server, which now has those bytes in memory.
func (p *prober) timeLargeReads(ctx context.Context, file *nfs.File, buffer []byte) {
	if p.result.FromServer.Method != "READ" {
		return
	}
	bulk := timeBulk(p.result.FromServer, func(size int) error {
		_, err := file.ReadAt(ctx, buffer[:min(size, len(buffer))], 0)
		return err
	})
	p.record(ctx, func(r *facts.Probe) { r.Timing.FromServer = bulk })
}

// timeBulk repeats a climb's last step until the two quickest times agree, or its time is spent.
func timeBulk(climb facts.Climb, call func(size int) error) facts.Bulk {
	if len(climb.Steps) == 0 {
		return facts.Bulk{}
	}
	last := climb.Steps[len(climb.Steps)-1]
	if last.Failure != nil || last.Size < leastBulk {
		return facts.Bulk{}
	}
	bulk := facts.Bulk{Size: last.Size, Times: []time.Duration{last.Took}}
	started := time.Now()
	for last.Took < slowBulks && len(bulk.Times) < mostBulks && time.Since(started) < bulkBudget && !agree(bulk.Times) {
		took := timed(func() error { return call(bulk.Size) })
		if took == 0 {
			break
		}
		bulk.Times = append(bulk.Times, took)
	}
	return bulk
}

func agree(times []time.Duration) bool {
	sorted := slices.Sorted(slices.Values(times))
	return len(sorted) >= fewBulks && sorted[1]-sorted[0] < sorted[0]/10
}
