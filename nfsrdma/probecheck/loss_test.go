package probecheck

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// onHardware is a host that read 64 MiB, or 16,384 packets, through a port of 100 Gb/s. No call stalled.
func onHardware(bytesPerSecond float64, changes facts.Counters) *facts.Host {
	target := healthy()
	target.Path = &facts.Path{Device: "mlx5_0", Port: 1}
	target.Mount = &facts.Mount{Protocol: "rdma", Options: map[string]string{"rw": ""}}
	target.Verification = &facts.Verification{
		Finished: true, BytesRead: 64 << 20, ReadRate: bytesPerSecond, PortChanges: changes,
		Slowest: facts.Operation{Took: 9 * time.Millisecond},
	}
	device := facts.Device{Name: "mlx5_0", Ports: []facts.Port{{Number: 1, Rate: 100}}}
	return &facts.Host{Targets: []facts.Target{*target}, Devices: []facts.Device{device}}
}

func rootCauses(host *facts.Host) string {
	var roots []string
	for _, f := range diagnosis.Judge(Checks(), host).Findings {
		if f.CausedBy == "" {
			roots = append(roots, fmt.Sprint(f.Confidence, " ", f.Code, ": ", f.Title))
		}
	}
	return strings.Join(roots, "\n")
}

func TestLossThatStallsNoCall(t *testing.T) {
	const crawl, fair, fast = 40e6, 1e9, 6e9
	const in, out, both = "from 192.0.2.1 to this host", "from this host to 192.0.2.1", "to and from 192.0.2.1"
	for name, c := range map[string]struct {
		rate            float64
		changes         facts.Counters
		confidence, way string
	}{
		"mlx5, inbound":           {fair, facts.Counters{"out_of_sequence": 90}, "likely", in},
		"mlx5, outbound":          {fair, facts.Counters{"packet_seq_err": 90}, "likely", out},
		"mlx5, both ways":         {fair, facts.Counters{"out_of_sequence": 90, "packet_seq_err": 40}, "likely", both},
		"mlx4":                    {fair, facts.Counters{"rq_num_oos": 90}, "likely", in},
		"bnxt_re":                 {fair, facts.Counters{"seq_err_naks_rcvd": 90}, "likely", out},
		"irdma":                   {fair, facts.Counters{"ip4InDiscards": 90}, "likely", in},
		"the data of WRITEs":      {fair, facts.Counters{"duplicate_request": 90}, "possible", out},
		"a busy port, and harm":   {crawl, facts.Counters{"out_of_sequence": 90, "port_rcv_packets": 2e6}, "possible", in},
		"a busy port":             {fair, facts.Counters{"out_of_sequence": 90, "port_rcv_packets": 2e6}, "", ""},
		"a busy port, slow disks": {crawl, facts.Counters{"out_of_sequence": 90, "port_rcv_packets": 9e7}, "", ""},
		"a stray gap":             {crawl, facts.Counters{"out_of_sequence": 2}, "", ""},
		"eager timers":            {fair, facts.Counters{"roce_adp_retrans": 900}, "", ""},
		"loss that costs little":  {fast, facts.Counters{"out_of_sequence": 90}, "", ""},
	} {
		got := rootCauses(onHardware(c.rate, c.changes))
		right := strings.HasPrefix(got, c.confidence+" traffic.packet-loss") && strings.Contains(got, c.way)
		if c.way == "" && got != "" || c.way != "" && !right {
			t.Errorf("%s: got %q, want %s %s", name, got, c.confidence, c.way)
		}
	}
}

func TestAGapCountsOnceThoughTwoTestsSawIt(t *testing.T) {
	seen := facts.Counters{"out_of_sequence": 90}
	host := onHardware(1e9, seen)
	host.Targets[0].Probe.CounterChanges, host.Devices[0].Ports[0].CounterChanges = seen, seen
	if got := rootCauses(host); !strings.Contains(got, " 90 gaps") {
		t.Errorf("got %q", got)
	}
}

func TestAProbeThatWasCutShortIsJudgedByTheWholeRun(t *testing.T) {
	host := onHardware(0, nil)
	target := &host.Targets[0]
	stalls(target)
	target.Probe.Finished, target.Verification = false, nil
	host.Devices[0].Ports[0].CounterChanges = facts.Counters{"completer_retry_err": 3, "duplicate_request": 7}
	if got := rootCauses(host); !strings.Contains(got, "traffic.packet-loss") {
		t.Errorf("got %q", got)
	}
}

func TestAFullExportIsReportedBesideLoss(t *testing.T) {
	for name, c := range map[string]struct {
		space  facts.Space
		option string
		full   bool
	}{
		"no bytes":          {facts.Space{Total: 1 << 30, Inodes: 90, FreeInodes: 9}, "rw", true},
		"no inodes":         {facts.Space{Total: 1 << 30, Available: 1 << 29, Inodes: 90}, "rw", true},
		"room":              {facts.Space{Total: 1 << 30, Available: 1 << 29}, "rw", false},
		"a read-only mount": {facts.Space{Total: 1 << 30, Inodes: 90, FreeInodes: 9}, "ro", false},
		"an image":          {facts.Space{Total: 1 << 30, Inodes: 90}, "rw", false},
	} {
		host := onHardware(1e9, facts.Counters{"out_of_sequence": 90})
		host.Targets[0].Probe.Space, host.Targets[0].Mount.Options = &c.space, map[string]string{c.option: ""}
		got := rootCauses(host)
		if strings.Contains(got, "data.full") != c.full || !strings.Contains(got, "traffic.packet-loss") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestARejectOfLargeRoCEPacketsNamesTheMTUFirst(t *testing.T) {
	for packet, want := range map[int]bool{4096: true, 1024: false} {
		target := healthy()
		connectsEnd(event(facts.StageConnect, 8, 28))(target)
		target.Probe.Endpoint.PathMTU = packet
		f := diagnosis.Judge(Checks(), &facts.Host{Targets: []facts.Target{*target}}).Findings[0]
		if f.Code != "traffic.connect-failed" || strings.Contains(f.Fix[0], "MTU") != want {
			t.Errorf("packets of %d: got %s, %v", packet, f.Code, f.Fix)
		}
	}
}
