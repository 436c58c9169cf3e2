package parsers_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/logcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// releasedRules uses codes that have been retired since, two of which have one successor.
const releasedRules = `
- code: port.leaf-flaps
  summary: A leaf switch flaps
  meaning: Port {port} of {device} is warm.
  fix: ["Ask the switch:  ssh {device} show interface {port}"]
  links: [https://wiki.example/leaf]
  caused_by: [adapter.health]
  explains: [network.mount-unreachable, "traffic.trace-large-*"]
  pattern: '(?P<device>leaf\d) uplink (?P<port>\d+) flaps'
  example: leaf4 uplink 3 flaps
- code: network.mtu-between
  pattern: jumbo test failed
  example: jumbo test failed
- code: network.test-mtu
  meaning: The spine is set to 1500.
  pattern: spine drops frames
  example: spine drops frames
- code: nfs.call-failed
  pattern: backup job failed
  example: backup job failed
- code: rpc.site-portal
  summary: The portal is down
  meaning: It starts nfsd.
  fix: [Start the portal.]
  from: [rpc.mount-refused/tcp]
  example: "mount.nfs: portmap query failed: RPC: Program not registered"
`

func findingsBy(t *testing.T, rules parsers.Rules, text string) map[string]diagnosis.Finding {
	t.Helper()
	reader := rules.NewReader()
	if err := reader.Read("input", "", strings.NewReader(text+"\n")); err != nil {
		t.Fatal(err)
	}
	byCode := map[string]diagnosis.Finding{}
	for _, f := range diagnosis.Judge(logcheck.Checks(rules.Catalogue()), reader.Hosts()...).Findings {
		byCode[f.Code] = f
	}
	return byCode
}

func checkAdvice(t *testing.T, rules parsers.Rules, text, code, want string) {
	t.Helper()
	f, found := findingsBy(t, rules, text)[code]
	advice := f.Explanation + "\n" + strings.Join(f.Fix, "\n")
	if !found || !strings.Contains(advice, want) {
		t.Errorf("%s: want %s with %q, got %q", text, code, want, advice)
	}
}

func TestRulesInTheReleasedFormatKeepWorking(t *testing.T) {
	rules, err := parsers.LoadRules("site", []byte(releasedRules))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ text, code, want string }{
		{"leaf4 uplink 3 flaps", "port.leaf-flaps", "Port 3 of leaf4"},
		{"leaf4 uplink 3 flaps", "port.leaf-flaps", "ssh leaf4 show interface 3\nSee https://wiki.example/leaf"},
		{"jumbo test failed", "network.path-mtu", "MTU"},
		{"spine drops frames", "network.path-mtu", "set to 1500"},
		{"backup job failed", "nfs.io-error", ""},
		{"mount.nfs: portmap query failed: RPC: Program not registered", "rpc.site-portal", "Start the portal"},
	} {
		checkAdvice(t, rules, c.text, c.code, c.want)
	}
	title := findingsBy(t, rules, "dd: error reading '/mnt/big': Input/output error")["nfs.io-error"].Title
	if !strings.Contains(title, "/mnt/big") {
		t.Errorf("a site's message took the place of a built-in one: %q", title)
	}
	for _, link := range []diagnosis.Link{
		{Cause: "adapter.firmware-failure", Effect: "port.leaf-flaps"},
		{Cause: "port.leaf-flaps", Effect: "network.server-unreachable"},
		{Cause: "port.leaf-flaps", Effect: "network.name-unresolved"},
		{Cause: "port.leaf-flaps", Effect: "network.path-mtu", FaultsOnly: true},
	} {
		if !slices.Contains(rules.Links(), link) {
			t.Errorf("%+v is not among %+v", link, rules.Links())
		}
	}
	if got := rules.Messages()["network.path-mtu"]; len(got) < 2 {
		t.Errorf("the reference has only %v", got)
	}
}

func TestAMessagesFieldsGoWhereTheyMeanTheSame(t *testing.T) {
	for _, c := range []struct{ text, code, want string }{
		{"ib0: duplicate IP address detected", "network.duplicate-address", "-I ib0 "},
		{"iw_cxgb4: 0000:07:00.4: RDMA not supported on this device", "adapter.rdma-disabled", "pci/0000:07:00.4"},
		{"mlx4_core 0000:05:00.0: Bad cable detected on port 1", "port.cable", "ethtool -m INTERFACE"},
		{"rpcrdma: connection to 192.0.2.1:2050 rejected: invalid service ID", "rpc.no-listener", "rdma 2050"},
		{"infiniband irdma0: MTU setting [500] too low for RDMA traffic", "network.interface-mtu", "mtu 1500"},
		{"mlx4_core: unknown parameter 'log_num_mtt' ignored", "modules.option-ignored", "modinfo -p mlx4_core"},
	} {
		checkAdvice(t, parsers.Rules{}, c.text, c.code, c.want)
	}
}
