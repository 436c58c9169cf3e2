//go:build lab

package labtest

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// scenario is a fault of the lab's catalogue, and what diagnose must make of it.
type scenario struct {
	fault string
	args  []string
	// code is the verdict's, and empty for ok.
	code string
	side diagnosis.Side
	// says is a pattern that the root cause's title, explanation or fix must contain.
	says string
}

var (
	ofMount  = []string{lab.Mount}
	ofFile   = []string{lab.Mount, "--file", lab.BigFile}
	ofExport = []string{lab.Export}
)

var scenarios = []scenario{
	{fault: "healthy", args: ofFile},
	{fault: "healthy-spare-port-down", args: ofMount},
	{fault: "healthy-bond", args: ofMount},
	{fault: "healthy-vlan", args: ofMount},
	{fault: "healthy-ipv6", args: ofMount},
	{fault: "mtu-client-small", args: ofFile},
	{fault: "rpcrdma-not-loaded", args: ofExport},
	{fault: "firewall-tcp", args: ofMount},
	{fault: "export-read-only", args: ofMount},
	{fault: "root-squash", args: ofMount},
	{"user-verbs-missing", ofMount, "verbs.no-device-node", diagnosis.Client, "rdma_ucm"},
	{"provider-missing", ofMount, "verbs.no-provider", diagnosis.Client, "ibverbs-providers"},
	{"memlock-small", ofMount, "verbs.memlock", diagnosis.Client, "65,536"},

	{"no-rdma-device", ofExport, "adapter.no-device", diagnosis.Client, "no RDMA"},
	{"rpcrdma-missing", ofExport, "modules.rpcrdma-missing", diagnosis.Client, "rpcrdma"},
	{"link-down", ofMount, "port.down", diagnosis.Client, "ip link set eth0 up"},
	{"cable-pulled", ofMount, "port.down", diagnosis.Client, "no carrier"},
	{"route-not-rdma", ofExport, "network.route-not-rdma", diagnosis.Client, "eth0"},
	{"bond-slave-not-rdma", ofExport, "network.route-not-rdma", diagnosis.Client, "bond0"},
	{"server-down", ofMount, "network.server-unreachable", "", lab.ServerIP},
	{"mtu-server-small", ofFile, "network.path-mtu", "", "MTU"},
	{"mtu-switch-small", ofFile, "network.path-mtu", "", "MTU"},
	{"mtu-router-small", append(slices.Clip(ofFile), "--fabric"), "network.path-mtu", diagnosis.Fabric,
		"between router " + lab.NearRouterIP + " and router " + lab.FarRouterIP},
	{"firewall-4791", ofExport, "traffic.no-answer", "", "4791"},
	{"firewall-4791-mounted", ofMount, "traffic.no-answer", "", "4791"},
	{"client-firewall", ofExport, "network.firewall", diagnosis.Client, "ip saddr 192.0.2.1 udp dport 4791 accept"},
	{"arp-static-wrong", ofExport, "network.wrong-neighbour", diagnosis.Client, "ip neigh del 192.0.2.1 dev eth0"},
	{"server-no-rdma-device", ofExport, "traffic.no-answer", "", "device"},
	{"packet-loss", ofFile, "traffic.packet-loss", "", "lost|loss"},
	{"no-listener", ofExport, "rpc.no-listener", diagnosis.Server, "portlist"},
	{"listener-other-port", ofExport, "rpc.no-listener", diagnosis.Server, "portlist"},
	{"nfsd-stopped", ofMount, "rpc.nfsd-down", diagnosis.Server, "nfsd"},
	{"client-read-eio", ofFile, "rpc.client-read-error", diagnosis.Client, "client"},
	{"tcp-mount", ofMount, "nfs.tcp-mount", diagnosis.Client, "TCP"},
	{"rdma-mount-rides-tcp", ofMount, "nfs.shares-tcp", diagnosis.Client, "/mnt/tcp"},
	{"tiny-rsize", ofFile, "nfs.small-rsize", diagnosis.Client, "rsize"},
	{"export-denied", ofExport, "nfs.export-denied", diagnosis.Server, "export"},
	{"stale-handle", ofMount, "nfs.export-missing", diagnosis.Server, "/export/gone"},
	{"export-frozen", ofMount, "data.frozen", diagnosis.Server, "fsfreeze"},
	{"export-full", ofMount, "data.full", diagnosis.Server, "space|full"},
	{"server-disk-eio", ofFile, "data.server-io-error", diagnosis.Server, "4,194,304"},
	{"server-disk-corrupt", append(slices.Clip(ofFile), "--checksum", lab.BigFile+".sha256"), "data.checksum-mismatch", "", "checksum"},
}

func TestEveryFaultHasAScenario(t *testing.T) {
	// TestWatch has the fault that passes, and an ssh daemon is no fault.
	elsewhere := []string{"link-drops-5s", "healthy-sshd"}
	for _, fault := range lab.Faults() {
		if !slices.Contains(elsewhere, fault.Name) && !slices.ContainsFunc(scenarios, func(s scenario) bool { return s.fault == fault.Name }) {
			t.Errorf("%s has none", fault.Name)
		}
	}
}

// defaultDeadline is that of diagnose, with time to start under emulation.
const defaultDeadline = 33 * time.Second

// savingTime comes after the report, and outside the deadline.
const savingTime = 5 * time.Second

func TestDiagnose(t *testing.T) {
	t.Parallel()
	analyst := newAnalyst(t)
	for _, s := range scenarios {
		t.Run(s.fault, func(t *testing.T) {
			l := New(t, s.fault)
			before := l.Server.Must(t, "ls -A /export")
			o := l.Client.Diagnose(t, append([]string{"--save", savedOnGuest}, s.args...)...)
			t.Logf("%s in %.1f s", o.Verdict.Status, o.Took.Seconds())
			s.check(t, o)

			for name := range strings.FieldsSeq(l.Server.Must(t, "ls -A /export")) {
				if !strings.Contains(before, name) && !strings.Contains(o.Stdout, name) {
					t.Errorf("%s was left in the export, unmentioned", name)
				}
			}
			if strings.HasPrefix(s.fault, "mtu-") {
				wantNoHarm(t, l)
			}
			analyst.checkEvidence(t, l, s.fault, o)
		})
	}
}

func (s scenario) check(t *testing.T, o Outcome) {
	t.Helper()
	if string(o.Verdict.Code) != s.code || o.Verdict.Status == diagnosis.StatusUnknown || s.side != "" && o.Verdict.Side != s.side {
		t.Fatalf("want %q on side %q, got\n%s", s.code, s.side, o)
	}
	if o.Took > defaultDeadline+savingTime {
		t.Errorf("it took %s", o.Took)
	}
	if s.code == "" {
		return
	}
	root := o.Finding(t, s.code)
	if advice := root.Title + "\n" + root.Explanation + "\n" + strings.Join(root.Fix, "\n"); !regexp.MustCompile(s.says).MatchString(advice) {
		t.Errorf("nothing like %q in\n%s", s.says, advice)
	}
}

// wantNoHarm checks for the two things that a large read does to a path that loses large packets:
// it ties up the server's threads, and it drives the client into a storm of reconnects.
func wantNoHarm(t *testing.T, l *Lab) {
	t.Helper()
	l.Client.Must(t, "timeout 10 rpcinfo -T tcp "+lab.ServerIP+" nfs 3")
	l.Client.Must(t, `connects() { awk '$1 == "xprt:" && $2 == "rdma" {print $5}' /proc/self/mountstats; }
		before=$(connects); sleep 4; test -n "$before"; test "$(connects)" = "$before"`)
	if blocked := l.Server.Must(t, `ps -C nfsd -o state= | grep -c D || true`); blocked != "0" {
		t.Errorf("%s nfsd threads are blocked", blocked)
	}
}
