package speedcheck

import (
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	µs = time.Microsecond
	ms = time.Millisecond
)

// site is a model of real hardware, which the lab lacks. Each field is what one stage adds.
type site struct {
	link                            float64
	roundTrip, rdmaDelay            time.Duration
	bytesPerSecond                  float64
	threadWait, kernelDelay         time.Duration
	seek, commit                    time.Duration
	streamed                        float64
	routed, noTCP, noVerbs, scratch bool
	change                          func(*facts.Host)
}

func (s site) host() *facts.Host {
	const mib = 1 << 20
	null := s.roundTrip + s.rdmaDelay + s.threadWait + 15*µs
	large := null + timeFor(mib, s.bytesPerSecond)
	probe := &facts.Probe{Finished: true, Nulls: []facts.Attempt{{Took: null}}}
	probe.Timing.FromServer = facts.Bulk{Size: mib, Times: []time.Duration{large, large, large}}
	probe.Timing.ToServer = facts.Bulk{Size: mib, Times: []time.Duration{large + 9*s.roundTrip}}
	v := &facts.Verification{Finished: true, BytesRead: 64 * mib, ReadRate: min(s.streamed, rate(mib, large))}
	for range 5 {
		round := facts.Round{OverRDMA: null}
		if !s.noTCP {
			round.Wire, round.Handshake, round.OverTCP = s.roundTrip+30*µs, s.roundTrip+90*µs, null-s.rdmaDelay+50*µs
		}
		if s.noVerbs {
			round.OverRDMA, probe.Timing.FromServer, probe.Timing.ToServer = 0, facts.Bulk{}, facts.Bulk{}
		}
		probe.Timing.Rounds = append(probe.Timing.Rounds, round)
		small := null + 40*µs
		v.Ladder = append(v.Ladder, facts.Operation{Call: facts.CallRead, Length: 4096, Took: small},
			facts.Operation{Call: facts.CallRead, Length: mib, Took: large + s.kernelDelay})
		if s.scratch {
			v.Ladder = append(v.Ladder, facts.Operation{Call: facts.CallWrite, Length: 4096, Took: small + s.commit})
		} else {
			v.Rereads = append(v.Rereads, facts.Reread{First: small + s.seek, Again: small})
		}
	}
	address := netip.MustParseAddr("192.0.2.1")
	h := &facts.Host{
		Run:     &facts.Run{},
		Devices: []facts.Device{{Name: "mlx5_0", Driver: "mlx5_core", Ports: []facts.Port{{Number: 1, Rate: s.link}}}},
		Mounts:  []facts.Mount{{MountPoint: "/data", Protocol: "rdma", RSize: mib, DeviceNumber: "0:53", Address: address}},
		Tuning:  facts.Tuning{ReadAhead: map[string]int{"0:53": 128 << 10}, RDMASlots: 128},
	}
	path := &facts.Path{Device: "mlx5_0", Port: 1}
	if s.routed {
		path.Gateway = netip.MustParseAddr("198.51.100.1")
	}
	h.Targets = []facts.Target{{Name: "/data", Mount: &h.Mounts[0], Address: address, Path: path, Probe: probe, Verification: v}}
	if s.change != nil {
		s.change(h)
	}
	return h
}

func withCredits(credits, slots int) func(*facts.Host) {
	return func(h *facts.Host) {
		h.Tuning.RDMASlots = slots
		h.Mounts[0].Transports = []facts.Transport{{State: &facts.TransportState{Flags: []string{"CONNECTED"}, Credits: credits}}}
	}
}

func withReaders(perSecond float64, each time.Duration) func(*facts.Host) {
	return func(h *facts.Host) {
		h.Load.Workloads = []facts.Workload{{MountPoint: "/data", Calls: []facts.CallLoad{
			{Operation: "READ", PerSecond: perSecond, Bytes: 1 << 20, RoundTrip: each, Execute: each},
		}}}
	}
}

func strictIOMMU(h *facts.Host) { h.Tuning.StrictIOMMU = []string{"mlx5_0"} }

func TestHardware(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*site)
		// roots are the codes of the warnings that nothing explains, and says is in the first finding.
		roots, says string
	}{
		"400 Gb/s and spinning disks":  {func(s *site) { s.link, s.seek, s.streamed = 400, 18*ms, 120e6 }, "", ""},
		"a journal on spinning disks":  {func(s *site) { s.scratch, s.commit = true, 45*ms }, "", ""},
		"a server with 10 Gb/s":        {func(s *site) { s.link, s.bytesPerSecond = 400, 1e9 }, "", ""},
		"an honest WAN":                {func(s *site) { s.routed, s.roundTrip = true, 30*ms }, "", "30 ms"},
		"a campus":                     {func(s *site) { s.routed, s.roundTrip = true, 1500*µs }, "", ""},
		"a strict IOMMU that is quick": {func(s *site) { s.change = strictIOMMU }, "", "strict"},
		"a job on every processor": {
			func(s *site) {
				s.change = func(h *facts.Host) { h.Load.CPU = &facts.CPULoad{CPUs: 64, Runnable: 65, Share: 0.5} }
			}, "", "",
		},
		"a busy mount that stays quick": {func(s *site) { s.threadWait, s.change = ms, withReaders(8000, 4*ms) }, "", ""},

		"latency within a subnet":      {func(s *site) { s.roundTrip = 3 * ms }, "network.latency", "3 ms"},
		"beyond any distance":          {func(s *site) { s.routed, s.roundTrip = true, 100*ms }, "network.latency", "100 ms"},
		"latency for RDMA only":        {func(s *site) { s.rdmaDelay = 40 * ms }, "network.latency", "over TCP"},
		"a link of 1 Gb/s":             {func(s *site) { s.bytesPerSecond = 115e6 }, "network.bandwidth", "114.7 MB/s"},
		"busy threads":                 {func(s *site) { s.threadWait = 60 * ms }, "rpc.busy-threads", "for a thread"},
		"busy, and TCP filtered":       {func(s *site) { s.threadWait, s.noTCP = 60*ms, true }, "nfs.slow-calls", "60 ms"},
		"a slow disk":                  {func(s *site) { s.seek = 90 * ms }, "data.slow-storage", "90.1 ms"},
		"a slow disk from a container": {func(s *site) { s.seek, s.noVerbs = 90*ms, true }, "data.slow-storage", "90.1 ms"},
		"a throttled disk":             {func(s *site) { s.streamed = 4e6 }, "data.slow-storage", "4 MB/s"},
		"slow commits":                 {func(s *site) { s.scratch, s.commit = true, 150*ms }, "data.slow-commits", "150.1 ms"},
		"a slow disk far away":         {func(s *site) { s.routed, s.roundTrip, s.seek = true, 30*ms, 200*ms }, "data.slow-storage", "230.1 ms"},
		"a slow client":                {func(s *site) { s.kernelDelay = 8 * ms }, "nfs.slow-client", "1 MiB"},
		"a strict IOMMU":               {func(s *site) { s.kernelDelay, s.change = 8*ms, strictIOMMU }, "adapter.strict-iommu", "iommu.strict=0"},
		"the server's credits":         {func(s *site) { s.change = withCredits(4, 128) }, "rpc.few-credits", "svc_rdma.max_requests"},
		"the client's slots":           {func(s *site) { s.change = withCredits(2, 2) }, "rpc.few-credits", "rdma_slot_table_entries=128"},
		"a flood":                      {func(s *site) { s.threadWait, s.change = 30*ms, withReaders(8000, 30*ms) }, "nfs.busy-mount", "240 calls"},
		"a flood that leaves no time for tests": {
			func(s *site) {
				s.change = func(h *facts.Host) {
					withReaders(200, 300*ms)(h)
					h.Targets[0].Probe, h.Run = nil, &facts.Run{Elapsed: 25 * time.Second, Timeout: 30 * time.Second}
				}
			}, "nfs.busy-mount", "60 calls",
		},
		"readers that only wait": {func(s *site) { s.threadWait, s.change = 400*ms, withReaders(1, 8*time.Second) }, "rpc.busy-threads", ""},
		"no read-ahead": {
			func(s *site) { s.change = func(h *facts.Host) { h.Tuning.ReadAhead["0:53"] = 0 } },
			"nfs.small-read-ahead", "/sys/class/bdi/0:53/read_ahead_kb",
		},
		"pause frames": {
			func(s *site) {
				s.bytesPerSecond = 200e6
				s.change = func(h *facts.Host) { h.Devices[0].Ports[0].CounterChanges = facts.Counters{"rx_prio3_pause": 9000} }
			}, "network.bandwidth", "Pause frames",
		},
		"loss on the way out": {
			func(s *site) {
				s.bytesPerSecond = 20e6
				s.change = func(h *facts.Host) { h.Targets[0].Probe.CounterChanges = facts.Counters{"duplicate_request": 9} }
			}, "", "",
		},
		"loss, which is no cap": {
			func(s *site) {
				s.bytesPerSecond = 20e6
				s.change = func(h *facts.Host) { h.Targets[0].Probe.CounterChanges = facts.Counters{"out_of_sequence": 40} }
			}, "", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := site{link: 100, roundTrip: 8 * µs, bytesPerSecond: 4e9, kernelDelay: 400 * µs, seek: 90 * µs, streamed: 3e9}
			c.change(&s)
			wantFindings(t, s.host(), c.roots, c.says)
		})
	}
}

func wantFindings(t *testing.T, host *facts.Host, roots, says string) {
	t.Helper()
	r := diagnosis.Judge(Checks(), host)
	var got []string
	for _, f := range r.Findings {
		if f.Severity != diagnosis.Info && f.CausedBy == "" {
			got = append(got, f.Code)
		}
	}
	if !slices.Equal(got, strings.Fields(roots)) {
		t.Fatalf("got %v, want %q: %+v", got, roots, r.Findings)
	}
	if says == "" {
		return
	}
	if len(r.Findings) == 0 || !strings.Contains(r.Findings[0].Title+strings.Join(r.Findings[0].Fix, " "), says) {
		t.Errorf("nothing like %q in %+v", says, r.Findings)
	}
}

func TestTheStagesAddUpToTheRead(t *testing.T) {
	s := site{link: 100, roundTrip: 100 * µs, bytesPerSecond: 1 << 30, threadWait: 2 * ms, kernelDelay: 500 * µs, seek: 8 * ms, streamed: 1e9}
	b := diagnosis.Judge(Checks(), s.host()).Breakdowns[0]
	// A MiB takes 977 µs at 1 GiB/s.
	for i, want := range []time.Duration{500 * µs, 1077 * µs, 2 * ms, 8 * ms} {
		if got := time.Duration(*b.Stages[i].Seconds * 1e9); (got - want).Abs() > 100*µs {
			t.Errorf("%s costs %v, want %v", b.Stages[i].Name, got, want)
		}
	}
	if b.Bottleneck != "server storage" || b.IsSlow() {
		t.Errorf("got %+v", b)
	}
}

func TestServers(t *testing.T) {
	looks := func(running, blocked int) []facts.ThreadStates {
		return slices.Repeat([]facts.ThreadStates{{Running: running, Blocked: blocked}}, 10)
	}
	disk := func(each time.Duration, bytes uint64) []facts.DiskLoad {
		return []facts.DiskLoad{{Name: "sdb", Export: "/srv", Reads: 200, ReadTime: each, Bytes: bytes}}
	}
	for name, c := range map[string]struct {
		load        facts.ServerLoad
		cpu         *facts.CPULoad
		roots, says string
	}{
		"all threads on short calls": {load: facts.ServerLoad{Calls: 200_000, Looks: looks(6, 2)}},
		"a disk that streams":        {load: facts.ServerLoad{Calls: 400, Looks: looks(0, 5), Disks: disk(60*ms, 400e6)}},
		"a disk that seeks":          {load: facts.ServerLoad{Calls: 200, Looks: looks(0, 2), Disks: disk(12*ms, 1e6)}},
		"a slow disk holds them all": {facts.ServerLoad{Calls: 40, Looks: looks(0, 8), Disks: disk(400*ms, 1e6)}, nil, "data.slow-storage", "sdb"},
		"too few threads":            {facts.ServerLoad{Calls: 800, Looks: looks(0, 8), Disks: disk(9*ms, 1e6)}, nil, "rpc.busy-threads", "rpc.nfsd 32"},
		"no processor": {
			facts.ServerLoad{Calls: 100, Looks: looks(8, 0)}, &facts.CPULoad{CPUs: 4, Runnable: 40, Share: 0.1}, "rpc.server-cpu", "40 threads",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.load.Span, c.load.Threads = 2*time.Second, 8
			host := &facts.Host{Run: &facts.Run{}, Server: &facts.Server{}, Load: facts.Load{Server: &c.load, CPU: c.cpu}}
			wantFindings(t, host, c.roots, c.says)
		})
	}
}

func TestVerdictOfTwoSamples(t *testing.T) {
	m := &facts.Mount{MountPoint: "/data", CounterChanges: facts.Counters{
		"READ.ops": 5, "READ.transmissions": 5, "READ.bytes_received": 5 * 4096, "READ.rtt_ms": 2000, "READ.execute_ms": 2001,
		"GETATTR.ops": 10, "GETATTR.transmissions": 10, "GETATTR.rtt_ms": 2, "GETATTR.execute_ms": 3,
	}}
	if line, slow := Verdict(&facts.Host{}, m, 2*time.Second); !slow || !strings.Contains(line, "400 ms for the server's storage") {
		t.Errorf("got %q, %v", line, slow)
	}
	if line, slow := Verdict(&facts.Host{}, &facts.Mount{}, time.Second); slow || line != "" {
		t.Errorf("an idle mount gives %q, %v", line, slow)
	}
}

func TestAPingAllowsForRDMAInSoftware(t *testing.T) {
	asPing := func(h *facts.Host) { h.Run.Scope, h.Devices, h.Targets[0].Verification = facts.ScopeServer, nil, nil }
	for roundTrip, slow := range map[time.Duration]bool{3 * ms: false, 20 * ms: true} {
		r := diagnosis.Judge(Checks(), site{roundTrip: roundTrip, bytesPerSecond: 30e6, change: asPing}.host())
		if (r.Verdict.Code == "network.latency") != slow || !slow && r.Verdict.Code != "" {
			t.Errorf("%s: got %+v", roundTrip, r.Verdict)
		}
	}
}
