package locking

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfstest"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const (
	bindProgram = 100000
	unhurried   = time.Minute
)

// serveUDP is rpcbind and every service on one port. It loses the first datagram.
func serveUDP(t *testing.T) netip.AddrPort {
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	address := netip.MustParseAddrPort(conn.LocalAddr().String())
	go func() {
		call := make([]byte, 1024)
		for first := true; ; first = false {
			n, from, err := conn.ReadFromUDP(call)
			if err != nil {
				return
			}
			if !first {
				xid := xdr.NewDecoder(call[:n]).Uint32()
				_, _ = conn.WriteToUDP(xdr.Encoder{}.Uint32(xid, 1, 0, 0, 0, 0, uint32(address.Port())), from)
			}
		}
	}()
	return address
}

func TestALostDatagramIsSentAgain(t *testing.T) {
	address := serveUDP(t)
	got := host{address, unhurried}.call(t.Context(), statd, rpc.OverUDP)
	if got.Failed() || got.Port != int(address.Port()) {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyNullIsCalledAndTheSilentServiceIsNamed(t *testing.T) {
	server := nfstest.Start(t, nfstest.Options{Tamper: func(call, reply []byte) []byte {
		d := xdr.NewDecoder(call)
		d.Skip(3)
		program, _, procedure := d.Uint32(), d.Uint32(), d.Uint32()
		if program != bindProgram && procedure != 0 {
			t.Errorf("procedure %d of program %d was called", procedure, program)
		}
		if program == lockd.program {
			return nil
		}
		return reply
	}})
	h := host{server.Address, unhurried}
	got := h.call(t.Context(), lockd, rpc.OverTCP)
	if !got.Failed() || got.Port != int(server.Address.Port()) {
		t.Errorf("lockd: %+v", got)
	}
	got = h.call(t.Context(), statd, rpc.OverTCP)
	if got == nil || got.Failed() {
		t.Errorf("statd: %+v", got)
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	got = h.call(ended, lockd, rpc.OverTCP)
	if got != nil {
		t.Errorf("an interrupted run blames lockd: %+v", got)
	}
}

func TestMountsThatLockLocallyAreLeftOut(t *testing.T) {
	for _, c := range []struct {
		mount facts.Mount
		want  bool
	}{
		{facts.Mount{Version: "3", Options: map[string]string{"local_lock": "flock"}}, true},
		{facts.Mount{Version: "3", Options: map[string]string{"local_lock": "all"}}, false},
		{facts.Mount{Version: "3", Options: map[string]string{"nolock": ""}}, false},
		{facts.Mount{Version: "4.2"}, false},
	} {
		if UsesLockd(&c.mount) != c.want {
			t.Errorf("%+v: want %t", c.mount, c.want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	answers := &facts.ServiceCall{Protocol: "tcp", Port: 4045}
	silent := &facts.ServiceCall{Protocol: "tcp", Port: 4045, Failure: &facts.CallFailure{TimedOut: true}}
	noRpcbind := &facts.ServiceCall{Protocol: "tcp", Failure: &facts.CallFailure{TimedOut: true}}
	absent := &facts.ServiceCall{Protocol: "udp", Unregistered: true}
	v3 := func(lockd, statd, local *facts.ServiceCall) facts.Target {
		return facts.Target{Locking: &facts.Locking{Lockd: lockd, Statd: statd, LocalStatd: local}}
	}
	v4 := func(version string, expired uint64, changes facts.Counters) facts.Target {
		return facts.Target{Mount: &facts.Mount{Version: version, LeaseExpired: expired, CounterChanges: changes}}
	}
	for name, c := range map[string]struct {
		target      facts.Target
		code, words string
	}{
		"all answer":      {v3(answers, answers, answers), "", ""},
		"lockd":           {v3(silent, answers, answers), "nfs.lock-service", "lockd of 192.0.2.1 does not answer on TCP port 4045"},
		"rpcbind":         {v3(noRpcbind, noRpcbind, nil), "nfs.lock-service", "port 111"},
		"no statd":        {v3(answers, absent, answers), "nfs.lock-service", "rpc.statd does not run on 192.0.2.1"},
		"no local statd":  {v3(answers, answers, absent), "nfs.lock-service", "this host's rpc.statd"},
		"statd filtered":  {v3(answers, silent, nil), "nfs.lock-service", "statd of 192.0.2.1"},
		"lease":           {v4("4.2", 42, nil), "nfs.state-lost", "42 s"},
		"idle NFSv4.0":    {v4("4.0", 42, nil), "", ""},
		"one reconnect":   {v4("4.1", 0, facts.Counters{"BIND_CONN_TO_SESSION.ops": 2}), "", ""},
		"endless binding": {v4("4.1", 0, facts.Counters{"BIND_CONN_TO_SESSION.ops": 300}), "nfs.callback-down", "300"},
		"endless testing": {v4("4.1", 0, facts.Counters{"TEST_STATEID.ops": 5000}), "nfs.state-lost", "5000"},
	} {
		t.Run(name, func(t *testing.T) {
			c.target.Name, c.target.Address = "/mnt/ib", netip.MustParseAddr("192.0.2.1")
			c.target.Probe = &facts.Probe{Nulls: []facts.Attempt{{}}}
			verdict := diagnosis.Judge(Checks(), &facts.Host{Targets: []facts.Target{c.target}}).Verdict
			if string(verdict.Code) != c.code || !strings.Contains(verdict.Summary, c.words) {
				t.Errorf("got %s: %s", verdict.Code, verdict.Summary)
			}
		})
	}
}
