package probecheck

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func quick(size int) facts.Attempt { return facts.Attempt{Size: size, Took: time.Millisecond} }

func failed(f facts.CallFailure) facts.Attempt {
	return facts.Attempt{Took: 2 * time.Second, Failure: &f}
}

func event(stage facts.Stage, event, status int) facts.Attempt {
	return failed(facts.CallFailure{RDMA: &facts.RDMAFailure{Stage: stage, Event: &event, EventStatus: status}})
}

func silence(stage facts.Stage) facts.Attempt {
	return failed(facts.CallFailure{TimedOut: true, RDMA: &facts.RDMAFailure{Stage: stage, TimedOut: true}})
}

func completion(status int) facts.Attempt {
	return failed(facts.CallFailure{RDMA: &facts.RDMAFailure{Stage: facts.StageComplete, Completion: status}})
}

var (
	noListenerReject = event(facts.StageConnect, 8, 8)
	unanswered       = silence(facts.StageConnect)
	tcpRefused       = failed(facts.CallFailure{Connecting: true, Errno: 111})
	tcpSilent        = failed(facts.CallFailure{Connecting: true, TimedOut: true})
)

// change turns a healthy target into one with a fault.
type change func(*facts.Target)

func healthy() *facts.Target {
	return &facts.Target{Name: "192.0.2.1:/export", Address: netip.MustParseAddr("192.0.2.1"), Export: "/export", Probe: &facts.Probe{
		Finished: true, Endpoint: &facts.Endpoint{Fabric: "RoCE", PathMTU: 4096, Address: "192.0.2.2"},
		Connects: slices.Repeat([]facts.Attempt{quick(0)}, 5), Nulls: []facts.Attempt{quick(0)},
		ProvenToServer: 1 << 20, ProvenFromServer: 64 << 10,
		TCP:            facts.TCPProbe{Port: 2049, NFS: new(quick(0))},
		ExportOverRDMA: &facts.ExportAccess{Version: "4.2"}, ExportOverTCP: &facts.ExportAccess{Version: "4.2"},
	}}
}

func connectsEnd(ends ...facts.Attempt) change {
	return func(t *facts.Target) {
		p := t.Probe
		p.Connects, p.Nulls, p.ExportOverRDMA, p.ProvenToServer, p.ProvenFromServer = ends, nil, nil, 0, 0
	}
}

func notRun(t *facts.Target) {
	connectsEnd()(t)
	t.Probe.NotRun = "no libibverbs"
}

func tcpEnds(nfs, rpcbind facts.Attempt) change {
	return func(t *facts.Target) {
		t.Probe.TCP.NFS, t.Probe.TCP.RPCBind, t.Probe.ExportOverTCP = &nfs, &rpcbind, nil
	}
}

func on(fabric string) change { return func(t *facts.Target) { t.Probe.Endpoint.Fabric = fabric } }

func loses(method string, proven, size int, how facts.Attempt) change {
	how.Size = size
	return func(t *facts.Target) {
		climb := facts.Climb{Method: method, Steps: []facts.Attempt{quick(proven), how, how}, Lost: size}
		if method == "NULL" {
			t.Probe.ToServer, t.Probe.ProvenToServer, t.Probe.ProvenFromServer = climb, proven, 0
		} else {
			t.Probe.FromServer, t.Probe.ProvenFromServer = climb, proven
		}
	}
}

func exportFails(f facts.CallFailure, offered ...facts.OfferedExport) change {
	return func(t *facts.Target) {
		t.Probe.ExportOverRDMA, t.Probe.ExportOverTCP = &facts.ExportAccess{Failure: &f}, &facts.ExportAccess{Failure: &f}
		if offered != nil {
			t.Probe.Offered = &facts.ExportList{Exports: offered}
		}
	}
}

func stalls(t *facts.Target) {
	t.Probe.Repeats = slices.Repeat([]facts.Attempt{{Size: 16384, Took: 550 * time.Millisecond}}, 4)
}

func resends(t *facts.Target) { t.Probe.CounterChanges = facts.Counters{"duplicate_request": 11} }

func mountWorks(t *facts.Target) {
	t.Mount, t.Verification = &facts.Mount{Protocol: "rdma"}, &facts.Verification{Finished: true, BytesRead: 1 << 20}
}

func readStalls(counter string) change {
	return func(t *facts.Target) {
		t.Verification.Slowest.Took, t.Verification.PortChanges = 2*time.Second, facts.Counters{counter: 51}
	}
}

func also(changes ...change) []change { return changes }

func TestVerdicts(t *testing.T) {
	hangUp := event(facts.StageComplete, 10, 0)
	hangUp.Took = 5 * time.Millisecond
	forOthers := facts.OfferedExport{Path: "/export", Clients: []string{"192.0.2.99"}}

	for name, c := range map[string]struct {
		changes []change
		// want is the verdict's status and code, and then the codes of the findings that it does not explain.
		want, says string
	}{
		"healthy":               {nil, "ok", "full packets cross"},
		"TCP alone is filtered": {also(tcpEnds(tcpSilent, tcpSilent)), "ok", ""},
		"RDMA alone is served":  {also(tcpEnds(tcpRefused, tcpRefused)), "ok", ""},
		"no libraries":          {also(notRun), "ok", "no libibverbs"},
		"unknown name":          {also(func(t *facts.Target) { t.Probe, t.Server, t.ResolveError = nil, "a b", "no such host" }), "fault network.name-unresolved", "'a b'"},

		"server down":               {also(connectsEnd(unanswered), tcpEnds(tcpSilent, tcpSilent)), "fault network.server-unreachable", ""},
		"server down, no ARP":       {also(connectsEnd(event(facts.StageResolveAddr, 1, -110)), tcpEnds(tcpSilent, tcpSilent)), "fault network.server-unreachable", ""},
		"server down, no libraries": {also(notRun, tcpEnds(tcpSilent, tcpSilent)), "fault network.server-unreachable", "possible"},
		"only ping passes": {
			also(connectsEnd(unanswered), tcpEnds(tcpSilent, tcpSilent), func(t *facts.Target) { t.Probe.TCP.Echo = new(quick(0)) }),
			"fault traffic.no-answer", "host is up",
		},
		"slow to accept, while the mount is answered": {
			also(connectsEnd(unanswered), func(t *facts.Target) {
				answered := facts.Transport{CounterChanges: facts.Counters{"recvs": 3}}
				t.Mount = &facts.Mount{Protocol: "rdma", Transports: []facts.Transport{answered}}
				t.Verification = &facts.Verification{Finished: true}
			}),
			"warning traffic.no-answer", "uptime",
		},
		"RoCE is filtered":       {also(connectsEnd(unanswered)), "fault traffic.no-answer", "4791"},
		"iWARP is filtered":      {also(connectsEnd(unanswered), on("iWARP")), "fault traffic.no-answer", "TCP port 20049"},
		"InfiniBand is silent":   {also(connectsEnd(event(facts.StageConnect, 7, -110)), on("InfiniBand")), "fault traffic.no-answer", "partition"},
		"route without a device": {also(connectsEnd(event(facts.StageResolveAddr, 1, -19))), "fault network.route-not-rdma", "no RDMA device"},
		"no path record":         {also(connectsEnd(event(facts.StageResolveRoute, 3, -110)), on("InfiniBand")), "fault port.no-path-record", "sminfo"},
		"no ARP for RDMA":        {also(connectsEnd(event(facts.StageResolveAddr, 1, -110))), "fault network.no-neighbour", "ARP"},
		"another reject":         {also(connectsEnd(event(facts.StageConnect, 8, 12))), "fault traffic.connect-failed", "INVALID_GID"},

		"no listener":               {also(connectsEnd(noListenerReject)), "fault rpc.no-listener", "portlist"},
		"no listener, with a loss":  {also(connectsEnd(unanswered, noListenerReject)), "fault rpc.no-listener", ""},
		"refused on iWARP":          {also(connectsEnd(event(facts.StageConnect, 8, -111)), on("iWARP")), "fault traffic.connect-failed", "did not accept"},
		"reset on iWARP":            {also(connectsEnd(event(facts.StageConnect, 8, -104)), on("iWARP")), "fault rpc.no-listener", ""},
		"no listener, TCP filtered": {also(connectsEnd(noListenerReject), tcpEnds(tcpSilent, tcpSilent)), "fault rpc.no-listener", "start nfsd"},
		"no listener, mount works":  {also(connectsEnd(noListenerReject), mountWorks), "ok rpc.no-listener", "older connection"},
		"nfsd stopped":              {also(connectsEnd(noListenerReject), tcpEnds(tcpRefused, quick(0))), "fault rpc.nfsd-down", ""},
		"nfsd on another TCP port": {
			also(connectsEnd(noListenerReject), tcpEnds(tcpRefused, quick(0)), func(t *facts.Target) { t.Probe.TCP.RegisteredPort = 2050 }),
			"fault rpc.no-listener", "",
		},
		"nfsd stuck": {
			also(connectsEnd(quick(0)), tcpEnds(failed(facts.CallFailure{TimedOut: true}), quick(0)),
				func(t *facts.Target) { t.Probe.Nulls = []facts.Attempt{silence(facts.StageComplete)} }),
			"fault rpc.no-reply", "wchan",
		},
		"no data crosses": {
			also(connectsEnd(quick(0)), func(t *facts.Target) { t.Probe.Nulls = []facts.Attempt{completion(12)} }),
			"fault traffic.transfer-failed", "small message",
		},

		"one lost connect request": {also(func(t *facts.Target) { t.Probe.Connects[0] = unanswered }), "ok", ""},
		"a request is lost, and its repeat": {
			also(func(t *facts.Target) {
				t.Probe.Connects[2] = facts.Attempt{Took: 8 * time.Second, Failure: unanswered.Failure}
			}),
			"warning traffic.flaky-connects", "1 of 5",
		},
		"rejects come and go": {
			also(func(t *facts.Target) { t.Probe.Connects[0], t.Probe.Connects[2] = noListenerReject, noListenerReject }),
			"fault traffic.flaky-connects", "2 of 5",
		},

		"rejects come and go, mount works": {
			also(mountWorks, func(t *facts.Target) { t.Probe.Connects[0], t.Probe.Connects[2] = noListenerReject, noListenerReject }),
			"warning traffic.flaky-connects", "2 of 5",
		},

		"switch MTU":            {also(loses("NULL", 1024, 2048, completion(12)), stalls, resends), "fault network.path-mtu", "mtu 1500"},
		"server MTU":            {also(loses("TEST_STATEID", 1024, 2048, hangUp)), "fault network.path-mtu", "2,048 bytes never"},
		"iWARP MTU":             {also(loses("NULL", 4096, 8192, silence(facts.StageComplete)), on("iWARP")), "fault network.path-mtu", ""},
		"InfiniBand MTU":        {also(loses("NULL", 2048, 4096, completion(12)), on("InfiniBand")), "fault network.path-mtu", "ibqueryerrors"},
		"a local error":         {also(loses("NULL", 1024, 2048, completion(4))), "fault traffic.transfer-failed", ""},
		"bursts are lost":       {also(loses("READ", 65536, 262144, silence(facts.StageComplete))), "fault traffic.transfer-failed", "not the MTU"},
		"large padding refused": {also(loses("NULL", 16384, 65536, hangUp)), "ok", "hangs up"},

		"loss": {also(stalls, resends), "warning traffic.packet-loss", "duplicate_request +11"},
		"loss that this port hardly counts": {
			also(stalls, func(t *facts.Target) {
				t.Probe.CounterChanges = facts.Counters{"completer_retry_err": 1}
				t.Probe.Connects[0], t.Probe.Connects[2] = unanswered, unanswered
			}),
			"warning traffic.packet-loss", "2 of 5 connect requests",
		},
		"loss under load":           {also(mountWorks, readStalls("out_of_sequence")), "warning traffic.packet-loss", "51 gaps"},
		"slow reads on a slow host": {also(mountWorks, readStalls("duplicate_request")), "ok", ""},
		"a slow host":               {also(stalls), "ok", ""},
		"another program's loss":    {also(resends), "ok", ""},

		"denied":            {also(exportFails(facts.CallFailure{AuthStatus: 1}, forOthers)), "fault nfs.export-denied", "add 192.0.2.2"},
		"hidden by NFSv4":   {also(exportFails(facts.CallFailure{NFSStatus: 2}, forOthers)), "fault nfs.export-denied", "192.0.2.99"},
		"denied, no list":   {also(exportFails(facts.CallFailure{AuthStatus: 1})), "fault nfs.export-denied", ""},
		"mistyped, NFSv3":   {also(exportFails(facts.CallFailure{NFSStatus: 13}, facts.OfferedExport{Path: "/exp"})), "fault nfs.export-missing", "/exp to everyone"},
		"no such directory": {also(exportFails(facts.CallFailure{NFSStatus: 2}, facts.OfferedExport{Path: "/"})), "fault nfs.export-missing", ""},
		"only RDMA fails":   {also(func(t *facts.Target) { t.Probe.ExportOverRDMA.Failure = &facts.CallFailure{HeaderError: 2} }), "warning rpc.calls-fail", ""},
		"mountd hangs":      {also(exportFails(facts.CallFailure{TimedOut: true})), "fault nfs.export-failed", "mountd"},
		"version off":       {also(exportFails(facts.CallFailure{NFSStatus: 10021})), "fault nfs.version-unsupported", ""},
		"grace period":      {also(exportFails(facts.CallFailure{NFSStatus: 10013, Obstacle: "grace"})), "ok", "not checked, because grace"},
		"Kerberos mount": {
			also(exportFails(facts.CallFailure{NFSStatus: 13}), func(t *facts.Target) { t.Mount = &facts.Mount{Options: map[string]string{"sec": "krb5p"}} }),
			"ok", "Kerberos",
		},
	} {
		t.Run(name, func(t *testing.T) {
			target := healthy()
			for _, change := range c.changes {
				change(target)
			}
			report := diagnosis.Judge(Checks(), &facts.Host{Targets: []facts.Target{*target}})
			got := []string{string(report.Verdict.Status)}
			for _, f := range report.Findings {
				if f.CausedBy == "" {
					got = append(got, f.Code)
				}
			}
			text := fmt.Sprint(report.Findings, report.Layers)
			if strings.Join(got, " ") != c.want || !strings.Contains(text, c.says) {
				t.Errorf("got %v, want %s that says %q:\n%s", got, c.want, c.says, text)
			}
		})
	}
}
