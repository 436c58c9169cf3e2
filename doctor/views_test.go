package doctor

import (
	"compress/gzip"
	"io"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// faultViews is one fault as the probe, a recorded trace and a user's paste show it.
type faultViews struct {
	code         string
	probe        facts.Probe
	trace, paste string
}

// stepsForLookalikes has the commands that a view adds because it cannot rule out what the probe has:
// a stopped nfsd also rejects, and a mount that is rejected again and again can also time out.
var stepsForLookalikes = map[string][]string{
	"rpc.no-listener trace":   {"pgrep -x nfsd || systemctl restart nfs-server"},
	"rpc.no-listener paste":   {"pgrep -x nfsd || systemctl restart nfs-server"},
	"traffic.no-answer paste": {"nfsrdma-doctor diagnose 192.0.2.1:/export", "cat /proc/fs/nfsd/portlist"},
}

const pastedMount = "$ mount -o rdma,port=20049 192.0.2.1:/export /mnt/ib\n"

const pastedLargeWrites = `$ ib_write_bw -a 192.0.2.1
                    RDMA_Write BW Test
 Mtu             : 4096[B]
 Link type       : Ethernet
 #bytes     #iterations    BW peak[MB/sec]    BW average[MB/sec]   MsgRate[Mpps]
 512        5000             11.10              10.90                0.022000
 1024       5000             21.20              20.70                0.021000
 Completion with error at client
 Failed status 12: wr_id 0 syndrom 0x0
`

func faultsSeenThreeWays() []faultViews {
	const addressError, unreachable, rejected = 1, 7, 8
	const enodev, etimedout, invalidServiceID, retryExceeded = -19, -110, 8, 12
	connectEnds := func(stage facts.Stage, event, status int) facts.Probe {
		rdma := &facts.RDMAFailure{Stage: stage, Event: &event, EventStatus: status}
		return facts.Probe{Connects: []facts.Attempt{{Failure: &facts.CallFailure{Connecting: true, RDMA: rdma}}}}
	}
	small := facts.Attempt{Size: 1024, Took: time.Millisecond}
	lost := facts.Attempt{Size: 2048, Took: time.Second, Failure: &facts.CallFailure{
		RDMA: &facts.RDMAFailure{Stage: facts.StageComplete, Completion: retryExceeded},
	}}
	largeCallsLost := facts.Probe{
		Connects: []facts.Attempt{{}}, Nulls: []facts.Attempt{{}}, ProvenToServer: small.Size,
		ToServer: facts.Climb{Method: "NULL", Steps: []facts.Attempt{small, lost, lost}, Lost: lost.Size},
	}
	return []faultViews{
		{
			"rpc.no-listener", connectEnds(facts.StageConnect, rejected, invalidServiceID),
			"no-listener", pastedMount + "mount.nfs: Connection refused\n",
		},
		{
			"traffic.no-answer", connectEnds(facts.StageConnect, unreachable, etimedout),
			"firewall", pastedMount + "mount.nfs: Connection timed out\n",
		},
		{
			"network.route-not-rdma", connectEnds(facts.StageResolveAddr, addressError, enodev),
			"no-route", pastedMount + "mount.nfs: Protocol error\n",
		},
		{"network.path-mtu", largeCallsLost, "mtu", pastedLargeWrites},
	}
}

func recordedTrace(t *testing.T, name string) string {
	t.Helper()
	file, err := os.Open("../testdata/traces/" + name + "-client-6.12.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func hostOfText(t *testing.T, name, text string) *facts.Host {
	t.Helper()
	hosts, err := parsers.Parse(name, text)
	if err != nil || len(hosts) != 1 {
		t.Fatalf("%s: %d hosts, error %v", name, len(hosts), err)
	}
	return hosts[0]
}

// withTarget gives the host the same names in every view. The probe may be nil.
func withTarget(host *facts.Host, probe *facts.Probe) *facts.Host {
	if probe != nil {
		probe.Finished, probe.TCP = true, facts.TCPProbe{Port: 2049, NFS: &facts.Attempt{}}
	}
	host.Targets = []facts.Target{{
		Name: "192.0.2.1:/export", Server: "192.0.2.1", Address: netip.MustParseAddr("192.0.2.1"), Port: 20049,
		Export: "/export", Probe: probe,
		Path: &facts.Path{
			Fabric: "RoCE", Interfaces: []string{"eth1"}, Device: "rxe0", Port: 1,
			SourceAddress: netip.MustParseAddr("192.0.2.2"),
		},
	}}
	return host
}

// onlyFinding returns the finding of the verdict, which must have this code and be the only one with it.
func onlyFinding(t *testing.T, view, code string, host *facts.Host) diagnosis.Finding {
	t.Helper()
	report := Judge(host)
	found := slices.DeleteFunc(report.Findings, func(f diagnosis.Finding) bool { return f.Code != code })
	if string(report.Verdict.Code) != code || len(found) != 1 {
		t.Fatalf("%s: %d findings of %s, and the verdict %+v", view, len(found), code, report.Verdict)
	}
	return found[0]
}

func TestOneFaultGetsOneCodeAndOneAdviceHoweverItIsSeen(t *testing.T) {
	for _, fault := range faultsSeenThreeWays() {
		t.Run(fault.code, func(t *testing.T) {
			want := onlyFinding(t, "probe", fault.code, withTarget(&facts.Host{}, &fault.probe)).Fix
			if len(want) == 0 {
				t.Fatal("the probe gives no advice")
			}
			for view, text := range map[string]string{"trace": recordedTrace(t, fault.trace), "paste": fault.paste} {
				onlyFinding(t, view+" alone", fault.code, hostOfText(t, view, text))
				steps := onlyFinding(t, view, fault.code, withTarget(hostOfText(t, view, text), nil)).Steps
				got := diagnosis.StepLines(slices.DeleteFunc(steps, func(step diagnosis.Step) bool {
					// A step for a lookalike brings its counterpart for other servers along.
					isCounterpart := strings.Contains(step.Text, "any other") && !slices.Contains(want, step.String())
					return isCounterpart || slices.Contains(stepsForLookalikes[fault.code+" "+view], step.Command)
				}))
				if !slices.Equal(got, want) {
					t.Errorf("the %s advises\n%s\nand the probe\n%s", view, strings.Join(got, "\n"), strings.Join(want, "\n"))
				}
			}
		})
	}
}

func TestOneFaultSeenThreeWaysIsOneFinding(t *testing.T) {
	for _, fault := range faultsSeenThreeWays() {
		t.Run(fault.code, func(t *testing.T) {
			probed := onlyFinding(t, "probe", fault.code, withTarget(&facts.Host{}, &fault.probe))
			host := withTarget(hostOfText(t, "paste", fault.paste), &fault.probe)
			host.Trace = hostOfText(t, "trace", recordedTrace(t, fault.trace)).Trace
			all := onlyFinding(t, "all three", fault.code, host)

			// A view with no line to quote is there by its title.
			seen := map[string]bool{"probe": all.Title == probed.Title}
			for _, line := range all.Evidence {
				seen[line.Name] = true
				seen["probe"] = seen["probe"] || line.Text == probed.Title || slices.Contains(probed.Evidence, line)
			}
			for _, view := range []string{"probe", "trace", "paste"} {
				if !seen[view] {
					t.Errorf("nothing of the %s is in %q: %+v", view, all.Title, all.Evidence)
				}
			}
		})
	}
}
