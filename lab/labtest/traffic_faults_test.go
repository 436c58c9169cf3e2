//go:build lab

package labtest

import (
	"encoding/json"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic"
)

// audited runs both ends under the race detector, in a program that fails if it leaks.
type audited struct {
	*Lab
	server Job
}

const audit = "GORACE='halt_on_error=1 atexit_sleep_ms=0' exec trafficaudit "

func newAudited(t *testing.T) audited {
	t.Helper()
	t.Parallel()
	l := StartBare(t, lab.DefaultKernel())
	for _, guest := range []Guest{l.Client, l.Server} {
		guest.Install(t, "trafficaudit", "build", "-race", "-tags=lab", lab.Module+"/lab/labtest/trafficaudit")
	}
	server := l.Server.Start(audit + lab.ServerIP + " serve")
	server.AwaitOutput(t, "listening")
	return audited{l, server}
}

func (a audited) start(t *testing.T, options traffic.RunOptions) Job {
	t.Helper()
	encoded, err := json.Marshal(options)
	check(t, err)
	return a.Client.Start(audit + lab.ClientIP + " run " + lab.Quote(string(encoded)))
}

func (a audited) run(t *testing.T, options traffic.RunOptions) Outcome {
	t.Helper()
	o := a.start(t, options).Outcome(t)
	t.Logf("%.1f s: %s", o.Took.Seconds(), o.Verdict.Summary)
	return o
}

func (a audited) stopServer(t *testing.T) string {
	t.Helper()
	a.server.Signal(syscall.SIGTERM)
	result := a.server.Wait(t)
	if result.Status != 0 {
		t.Fatalf("the server ended with status %d:\n%s", result.Status, result.Stderr)
	}
	return result.Stderr
}

// connectionManager matches the packets for queue pair 1, by their offset in the UDP datagram.
const connectionManager = "@th,104,24 1"

// filterRoCE applies an nftables rule to the RoCE packets that reach a guest.
func filterRoCE(t *testing.T, g Guest, rule string) {
	t.Helper()
	g.Must(t, "nft 'table inet roce { chain in { type filter hook input priority 0; udp dport 4791 "+rule+"; }; }'")
}

func briefTraffic() traffic.RunOptions {
	return traffic.RunOptions{Host: lab.ServerIP, Connects: 1, MaxSize: 64 << 10, Duration: 20 * time.Millisecond}
}

// wantTrafficVerdict checks the verdict's code, and that its finding says each of the texts.
func wantTrafficVerdict(t *testing.T, o Outcome, code string, texts ...string) diagnosis.Finding {
	t.Helper()
	if string(o.Verdict.Code) != code {
		t.Fatalf("want the verdict %s, got\n%s", code, o)
	}
	finding := o.Finding(t, code)
	said := finding.Title + "\n" + strings.Join(finding.Fix, "\n")
	for _, evidence := range finding.Evidence {
		said += "\n" + evidence.Name + ": " + evidence.Text
	}
	wantText(t, said, texts...)
	return finding
}

func wantText(t *testing.T, said string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(said, text) {
			t.Errorf("no %q in\n%s", text, said)
		}
	}
}

func TestTrafficHealthy(t *testing.T) {
	a := newAudited(t)
	for _, noCM := range []bool{false, true} {
		options := briefTraffic()
		options.NoCM = noCM
		o := a.run(t, options).Want(t, diagnosis.StatusOK, "")
		measured := map[string]int{}
		for _, m := range o.Measurements {
			if m.Value > 0 {
				measured[m.Name]++
			}
		}
		if measured["traffic_bytes_per_second"] != 6 || measured["traffic_latency_p99_seconds"] != 2 {
			t.Errorf("no CM %v: measured %v", noCM, measured)
		}
		wantText(t, o.Stdout, "verified up to 64 KiB")
		wantText(t, o.Stderr, "client: rxe0 port 1, RoCE, GID 1 (::ffff:"+lab.ClientIP+"), MTU 4096")
	}

	a.Inject(t, "memlock-small")
	o := a.run(t, briefTraffic()).Want(t, diagnosis.StatusWarning, diagnosis.Verbs)
	wantTrafficVerdict(t, o, "verbs.memlock", "limit of 64 KiB", "messages to 32 KiB", "ENOMEM")
	wantText(t, o.Stdout, "verified up to 32 KiB")

	selected := " on rxe0 port 1, RoCE, GID 1 (::ffff:" + lab.ServerIP + ")"
	wantText(t, a.stopServer(t), "through RDMA CM"+selected, "without RDMA CM"+selected)
	wantTrafficVerdict(t, a.run(t, briefTraffic()), "tool.no-server", "No traffic server is listening", "traffic serve")
}

func TestTrafficDropped(t *testing.T) {
	a := newAudited(t)
	a.Inject(t, "mtu-switch-small")
	wantTrafficVerdict(t, a.run(t, briefTraffic()), "network.path-mtu",
		"1,024 bytes pass", "2,048 bytes never arrive", "RETRY_EXC_ERR", "retry_exceeded_err +2")
	a.Undo(t, "mtu-switch-small")

	filterRoCE(t, a.Server, connectionManager+" drop")
	wantTrafficVerdict(t, a.run(t, briefTraffic()), "traffic.connect-failed", "The fabric carries RDMA", "without RDMA CM, messages pass")

	a.Inject(t, "firewall-4791-mounted")
	wantTrafficVerdict(t, a.run(t, briefTraffic()), "traffic.filtered", "with or without RDMA CM", "4791", "RETRY_EXC_ERR")
	a.stopServer(t)
}

func TestTrafficDamaged(t *testing.T) {
	a := newAudited(t)
	// Adding CRC-32's polynomial to a payload leaves the packet's CRC right, so the damage gets through.
	filterRoCE(t, a.Server, "udp length > 4000 @th,1024,64 set @th,1024,64 xor 0x410671db01000000")
	finding := wantTrafficVerdict(t, a.run(t, briefTraffic()), "traffic.wrong-data",
		"Send of 4,096 bytes, client to server: 5 bytes wrong, the first at offset 108")
	// A busy guest can repeat a packet, which adds a line of counters.
	if strings.Count(fmt.Sprint(finding.Evidence), "client to server: 5 bytes wrong") != 3 {
		t.Errorf("want each of the three operations towards the server, got %v", finding.Evidence)
	}
	a.Server.Must(t, "nft flush ruleset")

	a.Inject(t, "packet-loss")
	wantTrafficVerdict(t, a.run(t, briefTraffic()), "traffic.packet-loss", "are lost", "server: rxe0 port 1: ")
	a.Undo(t, "packet-loss")
	a.stopServer(t)
}

func TestTrafficPeerKilled(t *testing.T) {
	a := newAudited(t)
	long := briefTraffic()
	long.Duration = time.Second

	client := a.start(t, long)
	client.AwaitOutput(t, "measuring")
	client.Signal(syscall.SIGKILL)
	a.server.AwaitOutput(t, "left in mid-test")
	a.run(t, briefTraffic()).Want(t, diagnosis.StatusOK, "")
	a.stopServer(t)

	server := a.Server.Start(audit + lab.ServerIP + " serve")
	server.AwaitOutput(t, "listening")
	client = a.start(t, long)
	client.AwaitOutput(t, "measuring")
	server.Signal(syscall.SIGKILL)
	wantTrafficVerdict(t, client.Outcome(t), "tool.test-peer-left", "ended in mid-test")
}
