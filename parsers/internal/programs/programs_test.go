package programs

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parsetest"
)

var examples = []struct {
	name, text string
	want       facts.Host
}{{
	name: "three programs describe one port",
	text: `CA 'mlx5_0'
	CA type: MT4119
	Firmware version: 16.35.2000
	Node GUID: 0x0c42a10300aa0001
	Port 1:
		State: Active
		Physical state: LinkUp
		Rate: 100
		Base lid: 17
		SM lid: 1
		Port GUID: 0x0c42a10300aa0001
hca_id:	mlx5_0
	node_guid:			0c42:a103:00aa:0001
		port:	1
			state:			PORT_ACTIVE (4)
			max_mtu:		4096 (5)
			active_mtu:		2048 (4)
			active_width:		4X (2)
			active_speed:		25.0 Gbps (32)
			GID[  0]:		fe80:0000:0000:0000:0c42:a103:00aa:0001
# Port counters: Lid 17 port 1 (CapMask: 0x5A00)
LinkDownedCounter:...............2
XmtDiscards:.....................9
ib0: flags=4163<UP,BROADCAST,RUNNING,MULTICAST>  mtu 2044
        inet 192.0.2.7  netmask 255.255.240.0  broadcast 192.0.15.255
        inet6 fe80::e42:a103:aa:1  prefixlen 64  scopeid 0x20<link>
`,
	want: facts.Host{
		Devices: []facts.Device{{Name: "mlx5_0", Model: "MT4119", Firmware: "16.35.2000", NodeGUID: "0x0c42a10300aa0001", Ports: []facts.Port{{
			Number: 1, State: facts.PortActive, PhysicalState: "LinkUp", LinkLayer: facts.LinkInfiniBand, Rate: 100, Width: 4, Speed: "EDR",
			LID: new(17), SMLID: new(1), GUID: "0x0c42a10300aa0001", ActiveMTU: 2048, MaxMTU: 4096, Interface: "ib0",
			GIDs: []facts.GID{{Value: "fe80::c42:a103:aa:1"}}, Counters: facts.Counters{"link_downed": 2, "port_xmit_discards": 9},
		}}}},
		Verbs: &facts.Verbs{Listed: []string{"mlx5_0"}},
		Network: facts.Network{Interfaces: []facts.Interface{{
			Name: "ib0", Up: new(true), Carrier: new(true), MTU: 2044, Addresses: prefixes("192.0.2.7/20", "fe80::e42:a103:aa:1/64"),
		}}},
	},
}, {
	name: "show_gids",
	text: "mlx5_0\t1\t3\t0000:0000:0000:0000:0000:ffff:c000:0207\t192.0.2.7  \tv2\tens1.7\nmlx5_1\t1\t0\tfe80:0000:0000:0000:0c42:a103:00aa:0002\t\t\tv1\t\n",
	want: facts.Host{Devices: []facts.Device{
		{Name: "mlx5_0", Ports: []facts.Port{{Number: 1, LinkLayer: facts.LinkEthernet, GIDs: []facts.GID{{Index: 3, Value: "::ffff:192.0.2.7", Type: facts.GIDRoCEv2, Interface: "ens1.7"}}}}},
		{Name: "mlx5_1", Ports: []facts.Port{{Number: 1, GIDs: []facts.GID{{Value: "fe80::c42:a103:aa:2", Type: facts.GIDRoCEv1}}}}},
	}},
}, {
	name: "lsmod flattened onto one line",
	text: "Module Size Used by ib_umad 28672 4 rdma_cm 139264 2 rpcrdma,rdma_ucm ext4 983040 1\n",
	want: facts.Host{Modules: &facts.Modules{ByName: map[string]facts.Module{
		"ib_umad": {State: facts.ModuleLoaded, Size: 28672},
		"rdma_cm": {State: facts.ModuleLoaded, Size: 139264, UsedBy: []string{"rpcrdma", "rdma_ucm"}},
	}}},
}, {
	name: "routes and neighbours",
	text: `default via 203.0.113.1 dev eno1 proto dhcp src 203.0.113.7 metric 100
192.0.2.8 dev ib0 lladdr 00:00:10:87:fe:80:00:00:00:00:00:00:0c:42:a1:03:00:aa:00:02 STALE
192.0.2.9 dev ib0  FAILED
Kernel IP routing table
Destination     Gateway         Genmask         Flags   MSS Window  irtt Iface
192.0.2.0       0.0.0.0         255.255.255.0   U         0 0          0 ib0
net.ipv4.conf.ens1/7.arp_ignore = 2
`,
	want: facts.Host{Network: facts.Network{
		Routes: []facts.Route{
			{Destination: netip.MustParsePrefix("0.0.0.0/0"), Gateway: netip.MustParseAddr("203.0.113.1"), Interface: "eno1", Metric: 100},
			{Destination: netip.MustParsePrefix("192.0.2.0/24"), Interface: "ib0"},
		},
		Neighbours: []facts.Neighbour{
			{Address: netip.MustParseAddr("192.0.2.8"), Interface: "ib0", HardwareAddress: "00:00:10:87:fe:80:00:00:00:00:00:00:0c:42:a1:03:00:aa:00:02", State: "STALE"},
			{Address: netip.MustParseAddr("192.0.2.9"), Interface: "ib0", State: "FAILED"},
		},
		Sysctls: map[string]int{"net.ipv4.conf.ens1/7.arp_ignore": 2},
	}},
}, {
	name: "a bond in Debian's and in Red Hat's configuration",
	text: `iface ib0 inet manual
    bond-master bond0
    pre-up echo connected > /sys/class/net/ib0/mode
DEVICE=bond0
IPADDR=192.0.2.7
NETMASK=255.255.255.0
BONDING_OPTS="mode=1 miimon=100 primary=ib0"
MTU=65520
`,
	want: facts.Host{Network: facts.Network{Interfaces: []facts.Interface{
		{Name: "ib0", Kind: "ipoib", Master: "bond0", IPoIB: &facts.IPoIB{Mode: "connected"}},
		{Name: "bond0", Kind: "bond", MTU: 65520, Addresses: prefixes("192.0.2.7/24"), Bond: &facts.Bond{Mode: "active-backup", Primary: "ib0", Slaves: []string{"ib0"}}},
	}}},
}, {
	name: "perftest",
	text: `$ ib_write_bw -x3 --size 4096 -F -d mlx5_0 192.0.2.8
 Mtu             : 1024[B]
 local address: LID 0000 QPN 0x0051 PSN 0x1a2b3c
 GID: 00:00:00:00:00:00:00:00:00:00:255:255:192:00:02:08
 #bytes     #iterations    BW peak[MB/sec]    BW average[MB/sec]   MsgRate[Mpps]
 4096       5000           1024.00            1000.00              0.25
 Failed status 12: wr_id 0 syndrom 0x81
`,
	want: facts.Host{Tools: facts.Tools{Runs: []facts.ToolRun{{
		Family: facts.Perftest, Program: "ib_write_bw", Role: facts.RoleClient, Typed: true, Address: "192.0.2.8",
		Options:  map[facts.ToolOption]string{facts.OptionGIDIndex: "3", facts.OptionSize: "4096", facts.OptionDevice: "mlx5_0"},
		Settings: map[facts.ToolOption]string{facts.OptionMTU: "1024"},
		Local:    &facts.ToolAddress{QPN: 0x51, PSN: 0x1a2b3c, GID: netip.MustParseAddr("::ffff:192.0.2.8")},
		Result:   &facts.ToolResult{Bytes: 4096, BitsPerSecond: 1000 * 1024 * 1024 * 8},
		Errors:   []facts.ToolError{{Kind: facts.ToolCompletion, Status: 12, VendorError: 0x81, Count: 1}},
	}}}},
}}

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

func TestFacts(t *testing.T) {
	// Only the start of an input is taken for a paste; further on, a line needs a keyword to be seen.
	longLog := strings.Repeat("Jan  1 00:00:00 node7 cron[1]: nothing to do\n", 1<<15)
	for _, example := range examples {
		for _, before := range []string{"", longLog} {
			got := Settle(parsetest.Hosts(t, before+example.text, Formats()...))
			if diff := cmp.Diff([]*facts.Host{&example.want}, got, cmpopts.EquateComparable(netip.Addr{}, netip.Prefix{}),
				cmpopts.IgnoreTypes(facts.Source{}, &facts.Source{}, map[string]facts.Source{})); diff != "" {
				t.Errorf("%s, after %d bytes (-want +got):\n%s", example.name, len(before), diff)
			}
		}
	}
}

func TestAWrappedLineIsQuotedWhole(t *testing.T) {
	host := parsetest.Host(t, "\n  local address:  LID 0x0000, QPN 0x000051, PSN 0x1a2b3c, GID\n::ffff:192.0.2.7\n", Formats()...)
	if got := host.Tools.Runs[0].Local.Source; got.Line != 2 || !strings.HasSuffix(got.Text, "GID ::ffff:192.0.2.7") {
		t.Errorf("got %+v", got)
	}
}

func TestALoopOfTestsKeepsTheOneThatFailed(t *testing.T) {
	passes := strings.Repeat("$ rping -c -a 192.0.2.8\nping data: rdma-ping-0: ABC\n", 200)
	runs := parsetest.Host(t, passes+"$ rping -c -a 192.0.2.8\ncq completion failed status 12\n"+passes, Formats()...).Tools.Runs
	if len(runs) > 50 || !slices.ContainsFunc(runs, func(run facts.ToolRun) bool { return len(run.Errors) > 0 }) {
		t.Errorf("kept %d runs: %+v", len(runs), runs)
	}
}

func TestOrdinaryLogsWakeNoParser(t *testing.T) {
	const log = `kernel: mlx5_core 0000:3b:00.0 ens1: Link up
kernel: docker0: port 1(veth3) entered forwarding state
kernel: RPC:       rpcrdma_event_process: event rep ffff880845ccda90 status 0 opcode 8 length 48
kernel: nfs: server 192.0.2.8 not responding, still trying
sshd[7]: Failed password for root from 198.51.100.7 port 4711 ssh2
systemd[1]: Failed to start Network Manager Wait Online.
NetworkManager[9]: <info> device (ib0): state change: config -> ip-config`
	for _, format := range Formats() {
		for _, keyword := range format.Keywords {
			if strings.Contains(log, keyword) {
				t.Errorf("%s: %q would slow down every large log", format.Name, keyword)
			}
		}
	}
}

func TestListsAreBounded(t *testing.T) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "mlx5_%d port 1 ==> ib%[1]d (Up)\n", i)
	}
	host := parsetest.Host(t, text.String(), Formats()...)
	if len(host.Devices) != 1024 || len(host.Gaps) != 1 || !host.Gaps[0].Asked {
		t.Errorf("kept %d devices, with the gaps %+v", len(host.Devices), host.Gaps)
	}
}

func FuzzPrograms(f *testing.F) {
	var seeds []string
	for _, example := range examples {
		seeds = append(seeds, example.text)
	}
	parsetest.Fuzz(f, seeds, Formats()...)
}
