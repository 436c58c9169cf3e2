package probe

import (
	"cmp"
	"context"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
)

// makerPatience bounds the wait for TCP, which a firewall may drop.
const makerPatience = time.Second

func (p *prober) recordMaker(ctx context.Context, client *nfs.Client) {
	if maker := client.Maker(); maker != "" {
		p.record(ctx, func(r *facts.Probe) { r.Maker = cmp.Or(r.Maker, maker) })
	}
}

// awaitMaker lets TCP find out whose server it is, before versions are tried over RDMA. A mount's version is not
// in question.
func (p *prober) awaitMaker(ctx context.Context) {
	if p.target.Mount != nil {
		return
	}
	select {
	case <-p.tcpDone:
	case <-time.After(makerPatience):
	case <-ctx.Done():
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.client.Expect(p.result.Maker)
}
