//go:build lab

package labtest

import (
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

func pingOnce(t *testing.T, g Guest, args ...string) Outcome {
	t.Helper()
	return g.Doctor(t, append([]string{"ping", "--count=1"}, args...)...)
}

// layerSays fails the test unless a layer's summary or reason holds the text.
func layerSays(t *testing.T, o Outcome, layer diagnosis.Layer, text string) {
	t.Helper()
	for _, l := range o.Layers {
		if l.Layer == layer && !strings.Contains(l.Summary+l.Reason, text) {
			t.Errorf("want %q in layer %s, got\n%s", text, layer, o)
		}
	}
}

func wantNoProbeState(t *testing.T, l *Lab) {
	t.Helper()
	if left := l.Server.Must(t, "grep -hs nfsrdma-doctor /proc/fs/nfsd/clients/*/info || true; cat /var/lib/nfs/rmtab"); left != "" {
		t.Errorf("the server still holds %s", left)
	}
}

// offerFileInUse gives the export just one file that the probe may read. Without NFSv4.1 it needs one for large replies.
func offerFileInUse(t *testing.T, l *Lab) {
	t.Helper()
	l.Server.Must(t, `head -c 1M /dev/urandom >/export/in-use; sync /export/in-use
		touch -m -d '1 hour ago' /export/in-use; touch -a -d '1 minute' /export/in-use
		touch -a -d '3 days ago' /export/big`)
}

func TestProbeHealthyServer(t *testing.T) {
	l := New(t)
	offerFileInUse(t, l)
	for version, export := range map[string]string{"3": "[" + lab.ServerIPv6 + "]:/export", "4.0": lab.Export, "4.1": "server:/export", "4.2": lab.Export} {
		o := pingOnce(t, l.Client, export, "--nfs-version", version).Want(t, diagnosis.StatusOK, "")
		layerSays(t, o, diagnosis.NFS, "NFSv"+version+" over RDMA")
		layerSays(t, o, diagnosis.Network, "full packets cross both ways")
	}

	user := l.Client.Unprivileged()
	o := user.Start("ulimit -l 64; "+productName+" ping -c 1 -o json "+lab.Export).Outcome(t).Want(t, diagnosis.StatusOK, "")
	layerSays(t, o, diagnosis.NFS, "NFSv4.2 over RDMA")
	layerSays(t, o, diagnosis.Network, "full packets cross both ways")
	layerSays(t, pingOnce(t, user, lab.Export, "--nfs-version=3").Want(t, diagnosis.StatusOK, ""), diagnosis.NFS, "privileged source port")

	pingOnce(t, l.Client, lab.ServerIP+":/exprot").Want(t, diagnosis.StatusFault, diagnosis.NFS).Finding(t, "nfs.export-missing")
	wantNoProbeState(t, l)
}

func TestProbeServerOfNFSv3Only(t *testing.T) {
	l := New(t, "no-listener")
	offerFileInUse(t, l)
	l.Server.Must(t, "rpc.nfsd 0; rpc.nfsd --no-nfs-version 4 --rdma=20049 4")
	o := pingOnce(t, l.Client, lab.Export).Want(t, diagnosis.StatusOK, "")
	layerSays(t, o, diagnosis.NFS, "NFSv3 over RDMA")
	layerSays(t, o, diagnosis.Traffic, "/export/in-use")
	layerSays(t, o, diagnosis.Network, "full packets cross both ways")

	o = pingOnce(t, l.Client, lab.Export, "--nfs-version=4.2").Want(t, diagnosis.StatusFault, diagnosis.NFS)
	if fix := o.Finding(t, "nfs.version-unsupported").Fix[0]; !strings.HasSuffix(fix, "vers=3") {
		t.Errorf("the first step is %q", fix)
	}
	wantNoProbeState(t, l)
}

func TestProbeCleansUpAfterALostReply(t *testing.T) {
	l := New(t, "mtu-server-small")
	o := l.Client.Doctor(t, "ping", "-c", "1", lab.ServerIP).Want(t, diagnosis.StatusFault, diagnosis.Network)
	if title := o.Finding(t, "network.path-mtu").Title; !strings.Contains(title, "1,024 bytes from") || !strings.Contains(title, "2,048 bytes never") {
		t.Errorf("the title is %q", title)
	}
	wantNoProbeState(t, l)
	if stuck := l.Server.Must(t, "ps -C nfsd -o stat= | grep D || true"); stuck != "" {
		t.Errorf("nfsd threads are stuck: %s", stuck)
	}
}

func TestPingRidesOutARestart(t *testing.T) {
	l := New(t)
	job := l.Client.Start("exec " + productName + " ping -c 0 -i 0.1 -s 8K server")
	job.AwaitOutput(t, "seq=2 time=")
	l.Inject(t, "nfsd-stopped")
	job.AwaitOutput(t, "REJECTED")
	l.Undo(t, "nfsd-stopped")
	answeredAgain := regexp.MustCompile(`(?s)REJECTED.*8192 bytes to 192.0.2.1:20049: seq=\d+ time=`)
	for deadline := time.Now().Add(patience); !answeredAgain.MatchString(job.Progress().Stdout) && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	job.Signal(syscall.SIGINT)
	result := job.Wait(t)
	summary := regexp.MustCompile(`(?s)\d+ calls, \d+ answered, [\d.]+% lost\nrtt min/avg/max/mdev = .*rpc.pings-lost`)
	if result.Status != diagnosis.StatusWarning.ExitCode() || !answeredAgain.MatchString(result.Stdout) || !summary.MatchString(result.Stdout) {
		t.Errorf("exit status %d after\n%s%s", result.Status, result.Stdout, result.Stderr)
	}
}
