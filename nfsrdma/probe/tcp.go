package probe

import (
	"context"
	"errors"
	"sync"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
)

const (
	// hostDelay is how long NFS may take to answer before the host is asked in other ways as well.
	hostDelay = time.Second
	// listTimeout bounds the list of exports, which only adds detail.
	listTimeout = 3 * time.Second
	maxExports  = 1000
)

func (p *prober) overTCP(ctx context.Context) {
	config := builtinclient.Config(p.target)
	client := nfs.New(config)
	defer p.close(ctx, client)
	defer close(p.tcpDone)

	hostCtx, hostKnown := context.WithCancel(ctx)
	defer hostKnown()
	askHost := sync.OnceFunc(func() { p.askHost(hostCtx, client) })
	timer := time.AfterFunc(hostDelay, askHost)
	null := attempt(0, func() error { return p.firstCall(ctx, client) })
	timer.Stop()
	p.record(ctx, func(r *facts.Probe) { r.TCP.Port, r.TCP.NFS = int(config.TCPPort), &null })
	if !null.Arrived() {
		askHost()
		return
	}
	hostKnown()
	if p.target.Export == "" {
		client.Identify(ctx)
		p.recordMaker(ctx, client)
		return
	}
	access := p.reachExport(ctx, client)
	p.record(ctx, func(r *facts.Probe) { r.ExportOverTCP = access })
	p.askSpace(ctx, client)
	if verbs.Load() != nil {
		p.exploreWanted(ctx, client, access)
	}
}

// firstCall tells the rest of the probe as soon as the handshake is answered, which a busy server's kernel does too.
func (p *prober) firstCall(ctx context.Context, client *nfs.Client) error {
	connecting, cancel := rpc.Until(ctx, p.giveUpTCP.raised)
	defer cancel()
	err := client.RPC.Connect(connecting)
	p.noteAnswer(err)
	if err != nil {
		return err
	}
	return client.Null(ctx, 0, false)
}

func (p *prober) noteAnswer(err error) {
	if err == nil || errors.Is(err, syscall.ECONNREFUSED) {
		p.heardTCP.raise()
	}
}

// askHost finds out whether anything at the address answers.
func (p *prober) askHost(ctx context.Context, client *nfs.Client) {
	echoCtx, answered := context.WithCancel(ctx)
	defer answered()
	asking, cancel := rpc.Until(echoCtx, p.giveUpTCP.raised)
	defer cancel()
	var beside sync.WaitGroup
	beside.Go(func() {
		started := time.Now()
		if err := echo(asking, p.target.Address); !errors.Is(err, errNoEcho) {
			p.noteAnswer(err)
			p.record(echoCtx, func(r *facts.Probe) {
				r.TCP.Echo = &facts.Attempt{
					Began: started, Took: time.Since(started), Failure: builtinclient.Failure(err),
				}
			})
		}
	})
	var port uint16
	rpcbind := attempt(0, func() (err error) {
		for _, version := range []uint32{3, 4} {
			if port, err = client.RegisteredPort(asking, nfs.Program, version); !errors.Is(err, rpc.ErrNotRegistered) {
				return err
			}
		}
		return nil
	})
	p.record(ctx, func(r *facts.Probe) { r.TCP.RPCBind, r.TCP.RegisteredPort = &rpcbind, int(port) })
	if rpcbind.Arrived() {
		p.heardTCP.raise()
		answered()
	}
	beside.Wait()
}

// reachExport does what a mount does. If a version that no mount uses is not offered, it looks for one that is.
func (p *prober) reachExport(ctx context.Context, client *nfs.Client) *facts.ExportAccess {
	err := client.Attach(ctx)
	failure := builtinclient.Failure(err)
	if failure != nil && !failure.Answered() && !failure.Connecting && !failure.TimedOut && failure.Obstacle == "" {
		err = client.Attach(ctx) // One broken connection may be chance.
	}
	if nfs.NotOffered(err) && p.target.Mount == nil && p.target.Version != "" {
		_ = client.AttachAny(ctx) // Its outcome is the version below.
	}
	p.recordMaker(ctx, client)
	limits := client.Limits()
	return &facts.ExportAccess{
		Version: client.Version(), Failure: builtinclient.Failure(err), MaxRead: limits.Read, MaxWrite: limits.Write,
	}
}
