//go:build lab

package labtest

import (
	"syscall"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

func serveTraffic(t testing.TB, l *Lab, flags string) Job {
	t.Helper()
	server := l.Server.Start("exec nfsrdma-doctor traffic serve " + flags)
	server.AwaitOutput(t, "listening")
	return server
}

func runTraffic(t testing.TB, g Guest, host string, flags ...string) Outcome {
	t.Helper()
	return g.Doctor(t, append([]string{"traffic", "run", host, "--connects=1", "--max-size=8K", "--size=8K", "--duration=10ms"}, flags...)...)
}

func TestTrafficCommands(t *testing.T) {
	l := New(t, "healthy-spare-port-down")
	server := serveTraffic(t, l, "--stay")

	o := runTraffic(t, l.Client.Unprivileged(), lab.ServerIPv6, "--device=rxe0", "--max-size=1M").Want(t, diagnosis.StatusOK, "")
	wantText(t, o.Stdout, "verified up to 1 MiB")
	runTraffic(t, l.Client, "server", "--save="+savedOnGuest)
	wantText(t, l.Client.Must(t, "tar -tf "+savedOnGuest), "raw/sysfs-rxe0.txt", "raw/net-eth0.txt")
	wantTrafficVerdict(t, runTraffic(t, l.Client, "server", "--device=rxe1"), "tool.wrong-device", "rxe1 was asked for", "selects rxe0 port 1")
	wantTrafficVerdict(t, runTraffic(t, l.Client, "server", "--no-cm", "--device=mlx5_0"), "tool.wrong-device", "has rxe0 port 1, rxe1 port 1")

	// Every other connection request is lost: the attribute of a management datagram tells it from the rest.
	filterRoCE(t, l.Server, connectionManager+" @th,352,16 0x10 numgen inc mod 2 0 drop")
	wantTrafficVerdict(t, runTraffic(t, l.Client, "server", "--connects=4", "--timeout=12s"), "traffic.flaky-connects", "2 of 4", "50%")
	l.Server.Must(t, "nft flush ruleset")

	l.Inject(t, "user-verbs-missing")
	wantTrafficVerdict(t, runTraffic(t, l.Client, "server"), "verbs.open-failed", "cannot be set up on this host")

	server.Signal(syscall.SIGINT)
	if result := server.Wait(t); result.Status != 0 {
		t.Errorf("the interrupted server ended with status %d:\n%s", result.Status, result.Stderr)
	}
	if result := serveTraffic(t, l, "--idle=200ms").Wait(t); result.Status != 0 {
		t.Errorf("the idle server ended with status %d:\n%s", result.Status, result.Stderr)
	}
}

func TestTrafficServerSide(t *testing.T) {
	l := New(t)
	serveTraffic(t, l, "")

	l.Server.Must(t, "ip link set eth0 mtu 1500")
	runTraffic(t, l.Client, "server", "--no-cm").Want(t, diagnosis.StatusOK, "") // by hand, both ends take the smaller MTU
	o := runTraffic(t, l.Client, "server", "--timeout=12s")
	if wantTrafficVerdict(t, o, "network.path-mtu", "2,048 bytes never arrive (server to client)").Side != diagnosis.Server {
		t.Errorf("want the server blamed, got\n%s", o)
	}
	l.Server.Must(t, "ip link set eth0 mtu 9000")

	// An address that TCP reaches, on an interface without an RDMA device.
	l.Server.Must(t, "modprobe dummy numdummies=0; ip link add office0 type dummy; ip address add 198.51.100.1/32 dev office0; ip link set office0 up")
	l.Client.Must(t, "ip route add 198.51.100.1 via "+lab.ServerIP)
	wantTrafficVerdict(t, runTraffic(t, l.Client, "198.51.100.1", "--timeout=8s"), "network.server-address-not-rdma", "198.51.100.1 is not the address of an RDMA interface")

	l.Server.Must(t, "kill -STOP $(pgrep -f '[i]nternal-worker traffic-serve')")
	if o := runTraffic(t, l.Client, "server", "--timeout=2s"); o.Verdict.Status == diagnosis.StatusOK || o.Took > 6*time.Second {
		t.Errorf("want a frozen server reported by the deadline, got\n%s", o)
	}
}

// The package's own tests need a device. They include the check of the hot path.
func TestTrafficVerbsPackage(t *testing.T) {
	t.Parallel()
	l := StartBare(t, lab.DefaultKernel())
	l.Client.Install(t, "verbs.test", "test", "-c", "-tags=guest", lab.Module+"/internal/verbs")
	t.Log(l.Client.Must(t, "verbs.test -test.bench=. -test.benchtime=2000x -address "+lab.ClientIP))
}

func TestTrafficInDiagnose(t *testing.T) {
	l := New(t)
	small := []string{lab.Mount, "--read-only", "--file=" + lab.Mount + "/small"}
	wantText(t, l.Server.Diagnose(t).String(), "loopback on rxe0 port 1 works, which proves nothing about the wire")

	serveTraffic(t, l, "")
	o := l.Client.Diagnose(t, append(small, "--peer=server", "--timeout=60")...).Want(t, diagnosis.StatusOK, "")
	wantText(t, o.String(), "Send, Write and Read with server verified up to 1 MiB")
}
