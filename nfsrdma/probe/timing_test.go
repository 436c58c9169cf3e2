package probe

import (
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfstest"
)

func TestASlowServerIsTimedMoreOftenButNotWithoutEnd(t *testing.T) {
	server := nfstest.Start(t, nfstest.Options{Tamper: func(_, reply []byte) []byte {
		time.Sleep(briskRound)
		return reply
	}})
	config := server.Config("3")
	mount := &facts.Mount{Protocol: "tcp", Port: int(config.TCPPort), Version: "3"}
	p := &prober{target: &facts.Target{Address: config.Server, Mount: mount}, client: nfs.New(config)}
	defer p.close(t.Context(), p.client)

	p.timeSmallCalls(t.Context(), p.client, time.Second)
	rounds := p.result.Timing.Rounds
	if len(rounds) < 2 || len(rounds) > mostRounds {
		t.Fatalf("got %d rounds", len(rounds))
	}
	for _, round := range rounds[1:] {
		if round.OverRDMA < briskRound || round.OverTCP < briskRound || round.Handshake == 0 {
			t.Errorf("got %+v", round)
		}
	}
}
