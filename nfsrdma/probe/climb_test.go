package probe

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfstest"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

func loseIf(lost func(call, reply []byte) bool) nfstest.Options {
	return nfstest.Options{Tamper: func(call, reply []byte) []byte {
		if lost(call, reply) {
			return nil
		}
		return reply
	}}
}

func isPaddedNull(call []byte) bool {
	d := xdr.NewDecoder(call)
	d.Skip(5)
	return d.Uint32() == 0 && len(call) > 40
}

// The climbs know nothing of their transport, so TCP with a server that hangs up stands for a path that loses.
func TestClimbs(t *testing.T) {
	var once, gone atomic.Bool
	type reach struct {
		to, lostTo, from, lostFrom, failures int
		method                               string
		stopped                              bool
	}
	for name, c := range map[string]struct {
		options nfstest.Options
		want    reach
	}{
		"a sound path":       {nfstest.Options{}, reach{to: 65536, from: 8192, method: "TEST_STATEID"}},
		"a server of NFSv3":  {nfstest.Options{Off: []string{"4"}}, reach{to: 65536, from: 65536, method: "READ"}},
		"large calls lost":   {loseIf(func(call, _ []byte) bool { return len(call) > 1500 }), reach{to: 1024, lostTo: 2048, failures: 2}},
		"large replies lost": {loseIf(func(_, reply []byte) bool { return len(reply) > 1500 }), reach{to: 65536, from: 1024, lostFrom: 2048, failures: 2, method: "TEST_STATEID"}},
		"one call lost": {
			loseIf(func(call, _ []byte) bool { return len(call) > 1500 && !once.Swap(true) }),
			reach{to: 65536, from: 8192, failures: 1, method: "TEST_STATEID"},
		},
		"the server dies": {
			loseIf(func(call, _ []byte) bool { return len(call) > 1500 && !gone.Swap(true) || gone.Load() }),
			reach{to: 1024, failures: 1, stopped: true},
		},
		"a server that hangs up on padding": {
			loseIf(func(call, _ []byte) bool { return isPaddedNull(call) }),
			reach{from: 65536, method: "READ", stopped: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			server, ctx := nfstest.Start(t, c.options), t.Context()
			p := &prober{target: &facts.Target{}, started: time.Now(), client: nfs.New(server.Config("")), inlineToServer: 4096, inlineToClient: 4096}
			if err := p.client.Attach(ctx); err != nil {
				t.Fatal(err)
			}
			_ = p.climbToServer(ctx) && p.climbFromServer(ctx)
			p.close(ctx, p.client)

			r := p.result
			got := reach{r.ProvenToServer, r.ToServer.Lost, r.ProvenFromServer, r.FromServer.Lost, 0, r.FromServer.Method, r.ToServer.Stopped+r.FromServer.Stopped != ""}
			for _, step := range append(r.ToServer.Steps, r.FromServer.Steps...) {
				if !step.Arrived() {
					got.failures++
				}
			}
			if got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
			if left := server.State() > 0; left != r.LeftSession || left != (name == "the server dies") {
				t.Errorf("the server holds %d things, and LeftSession is %v", server.State(), r.LeftSession)
			}
		})
	}
}
