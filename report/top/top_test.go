package top

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/rivo/uniseg"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// measured returns the second of two samples of the host, two seconds apart.
func measured(host *facts.Host) (s *Sample) {
	var meter Meter
	for second := range 2 {
		at := time.Date(2026, 3, 20, 2, 10, 2*second, 0, time.UTC)
		host.Run = &facts.Run{Started: facts.Moment{Wall: at}, Passive: true, Watched: true}
		s = meter.Add(&diagnosis.Report{
			Host: "node7", Time: at, Facts: []*facts.Host{host},
			Verdict: diagnosis.Verdict{Status: diagnosis.StatusFault, Code: "port.down", Summary: strings.Repeat("long ", 40)},
		})
	}
	return s
}

// busyClient has that many file systems, of which the last is in use, and as many blocked programs.
func busyClient(mounts int) *facts.Host {
	host := &facts.Host{Processes: &facts.Processes{}, Mounts: make([]facts.Mount, mounts)}
	for i := range mounts {
		m := &host.Mounts[i]
		*m = facts.Mount{
			MountPoint: fmt.Sprint("/var/lib/kubelet/pods/0b1c2d3e-1111/volumes/kubernetes.io~nfs/数据-", i),
			Server:     "storage-rdma.cluster.example.org", DeviceNumber: fmt.Sprint("0:", i), Protocol: "rdma",
		}
		for range 16 {
			state := &facts.TransportState{Peer: netip.MustParseAddr("2001:db8:1234:5678::1"), Flags: []string{"CONNECTED"}}
			m.Transports = append(m.Transports, facts.Transport{State: state, CounterChanges: facts.Counters{"sends": 50}})
		}
		host.Targets = append(host.Targets, facts.Target{Name: m.MountPoint, Mount: m})
		host.Processes.Waiting = append(host.Processes.Waiting, facts.WaitingTask{
			Process:      facts.Process{PID: 4_000_000 + i, Program: "evil\x1b[2J\u009b", User: "analyst", JobKind: "job", Job: "4711"},
			DeviceNumber: m.DeviceNumber, Operation: "read", Kill: facts.KillFrees, Waited: time.Minute, Asleep: time.Minute,
		})
	}
	host.Mounts[mounts-1].CounterChanges = facts.Counters{
		"server_read_bytes": 200e6, "READ.ops": 200, "READ.bytes_received": 200e6, "READ.queue_ms": 400, "READ.rtt_ms": 1000,
		"GETATTR.ops": 600, "GETATTR.rtt_ms": 600, "GETATTR.errors": 3,
	}
	host.Devices = []facts.Device{{Name: "mlx5_0", Ports: []facts.Port{{
		Number: 1, State: facts.PortActive, Counters: facts.Counters{"rx_prio3_pause": 900},
		CounterChanges: facts.Counters{"packet_seq_err": 5, "np_cnp_sent": 70, "rx_prio3_pause": 80},
	}}}}
	return host
}

func TestRates(t *testing.T) {
	s := measured(busyClient(3))
	m, port := s.Mounts[0], s.Ports[0]
	for name, c := range map[string][2]float64{
		"seconds": {s.Seconds, 2}, "read": {m.Read, 100e6}, "calls": {m.PerSecond, 400},
		"queue": {m.QueueSeconds, 0.0005}, "round trip": {m.RoundTripSeconds, 0.002},
		"operations": {float64(len(m.Operations)), 2}, "sends": {m.Connections[15].CallsPerSecond, 25},
		"pauses": {*port.PausesPerSecond, 40}, "kinds of errors": {float64(len(port.Errors)), 1},
		"errors so far": {float64(port.ErrorsSinceStart["packet_seq_err"]), 10}, "blocked": {s.Programs[0].BlockedSeconds, 60},
	} {
		if math.Abs(c[0]-c[1]) > c[1]/1e6 {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func TestMountsOfOneFileSystemAreOneRow(t *testing.T) {
	host := busyClient(200)
	for i := range host.Mounts {
		host.Mounts[i].DeviceNumber = "0:1"
	}
	if s := measured(host); len(s.Mounts) != 1 || len(s.Mounts[0].OtherMountPoints) != 199 {
		t.Errorf("got %d rows", len(s.Mounts))
	}
}

func crowdedServer() *facts.Host {
	server := &facts.Server{Threads: new(64), Exports: []facts.Export{{Path: "/idle"}, {Path: "/scratch"}}}
	for i := range 3000 {
		address := netip.AddrFrom4([4]byte{10, 0, byte(i >> 8), byte(i)})
		server.Connections = append(server.Connections, facts.ServerConnection{Client: address, Protocol: "rdma"})
	}
	return &facts.Host{Server: server, Load: facts.Load{Server: &facts.ServerLoad{
		Span: time.Second, Calls: 1234, Looks: []facts.ThreadStates{{Running: 3, Blocked: 41}},
		Exports: []facts.ExportLoad{{Path: "/scratch", Bytes: 5e8}},
		Clients: []facts.ClientLoad{{Address: netip.MustParseAddr("10.0.9.9"), Packets: 777}},
	}}}
}

func TestTheScreenFitsAndShowsEveryPart(t *testing.T) {
	for s, wanted := range map[*Sample][]string{
		measured(busyClient(500)): {
			"port.down", "数据-499", "100 MB", "/500", "GETATTR", "connected", "packet_seq_err +10", "4000000", "4711", "yes",
		},
		measured(crowdedServer()): {"64", "41", "1,234", "3,000", "10.0.9.9", "777", "/scratch", "500 MB", "/idle"},
		measured(&facts.Host{}):   {"No NFS/RDMA mount"},
	} {
		for _, size := range [][2]int{{80, 24}, {200, 60}, {40, 10}, {3, 2}, {1, 1}, {0, 0}} {
			var text string
			lines := s.screen(0, size[0], size[1])
			for _, l := range lines {
				text += l.text + "\n"
				if size[0] > 1 && uniseg.StringWidth(l.text) > size[0] || strings.ContainsAny(l.text, "\x1b\u009b") {
					t.Errorf("%v: %q", size, l.text)
				}
			}
			if len(lines) > size[1] {
				t.Errorf("%v: %d lines", size, len(lines))
			}
			for _, want := range wanted {
				if size[0] >= 80 && !strings.Contains(text, want) {
					t.Errorf("%v: no %q in\n%s", size, want, text)
				}
			}
		}
	}
}

func TestTheChosenMountStaysOnTheScreen(t *testing.T) {
	lines := measured(busyClient(500)).screen(300, 80, 24)
	if text := fmt.Sprint(lines); !strings.Contains(text, "数据-299") {
		t.Errorf("got %s", text)
	}
}

func TestPrintedSamplesKeepTextInert(t *testing.T) {
	s := measured(busyClient(2))
	var text, object bytes.Buffer
	if s.WriteText(&text) != nil || s.WriteJSON(&object) != nil {
		t.Fatal("cannot write")
	}
	if strings.ContainsAny(text.String()+object.String(), "\x1b\u009b") || strings.Count(object.String(), "\n") != 1 {
		t.Errorf("got %q and %q", &text, &object)
	}
	var decoded Sample
	if err := json.Unmarshal(object.Bytes(), &decoded); err != nil || decoded.Programs[0].Program != s.Programs[0].Program {
		t.Errorf("got %+v, %v", decoded, err)
	}
}
