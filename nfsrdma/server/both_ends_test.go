package server

import (
	"net/netip"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// ends are the live runs of a healthy RoCE client and its server.
type ends struct {
	client, server *facts.Host
	target         *facts.Target
	port           *facts.Port
}

func newEnds(t *testing.T) ends {
	eth := func(name, prefix string) facts.Interface {
		return facts.Interface{Name: name, MTU: 9000, Addresses: []netip.Prefix{netip.MustParsePrefix(prefix)}}
	}
	server := &facts.Host{
		Name: "nas", Run: &facts.Run{}, Server: observe(t, nil), DeviceList: &facts.Source{Name: "/sys/class/infiniband"},
		Devices: []facts.Device{{Name: "mlx5_0", Ports: []facts.Port{{Number: 1, State: facts.PortActive, Interface: "eth1"}}}},
		Network: facts.Network{Interfaces: []facts.Interface{eth("eth0", "203.0.113.4/24"), eth("eth1", "198.51.100.4/24")}},
	}
	client := &facts.Host{
		Name: "node7", Run: &facts.Run{}, Network: facts.Network{Interfaces: []facts.Interface{eth("eth2", "198.51.100.9/24")}},
		Targets: []facts.Target{{
			Name: "nas:/srv/my data/a", Server: "storage", Export: "/srv/my data/a", Address: netip.MustParseAddr("198.51.100.4"), Port: 20049,
			Path:  &facts.Path{Interfaces: []string{"eth2"}, Fabric: "RoCE", SourceAddress: netip.MustParseAddr("198.51.100.9")},
			Probe: &facts.Probe{},
		}},
	}
	return ends{client, server, &client.Targets[0], &server.Devices[0].Ports[0]}
}

func TestBothEnds(t *testing.T) {
	silence := func(e ends) {
		e.target.Probe.Connects = []facts.Attempt{{Failure: &facts.CallFailure{TimedOut: true}}}
		e.target.Probe.TCP.NFS = &facts.Attempt{}
	}
	for name, test := range map[string]struct {
		want   string
		change func(ends)
	}{
		"healthy":   {"ok", func(ends) {}},
		"no device": {"fault adapter.no-device; behind nfsd on nas", func(e ends) { silence(e); e.server.Devices = nil }},
		"a filter":  {"fault traffic.filtered; 4791", silence},
		"the port is down": {"fault port.down; mlx5_0 port 1", func(e ends) {
			silence(e)
			e.port.State = facts.PortDown
			e.server.Devices[0].Ports = append(e.server.Devices[0].Ports, facts.Port{Number: 2, State: facts.PortActive, Interface: "eth0"})
		}},
		"no subnet manager": {"fault port.no-subnet-manager; mlx5_0 port 1 is INIT", func(e ends) {
			e.port.State, e.port.LinkLayer = facts.PortInit, facts.LinkInfiniBand
		}},
		"a spare port is down": {"ok", func(e ends) {
			e.server.Devices[0].Ports = append(e.server.Devices[0].Ports, facts.Port{Number: 2, State: facts.PortDown, Interface: "eth0"})
		}},
		"the management address": {"fault network.server-address-not-rdma; on eth0", func(e ends) { e.target.Address = netip.MustParseAddr("203.0.113.4") }},
		"a VLAN over a bond": {"ok", func(e ends) {
			e.port.Interface, e.server.Network.Interfaces[1].Parent = "ens1", "bond0"
			e.server.Network.Interfaces = append(e.server.Network.Interfaces, facts.Interface{Name: "bond0"}, facts.Interface{Name: "ens1", Master: "bond0"})
		}},
		"another port":          {"fault rpc.server-other-port; node7 tries port 2050", func(e ends) { e.target.Port = 2050 }},
		"a smaller server MTU":  {"warning network.mtu-mismatch; ip link set eth1 mtu 9000", func(e ends) { e.server.Network.Interfaces[1].MTU = 1500 }},
		"a smaller client MTU":  {"ok", func(e ends) { e.client.Network.Interfaces[0].MTU = 1500 }},
		"the same packet size":  {"ok", func(e ends) { e.server.Network.Interfaces[1].MTU = 4200 }},
		"the MTU of IPoIB":      {"ok", func(e ends) { e.server.Network.Interfaces[1].MTU, e.target.Path.Fabric = 2044, "InfiniBand" }},
		"a switch's MTU":        {"fault network.path-mtu; jumbo", func(e ends) { e.target.Probe.FromServer.Lost = 2048 }},
		"a path not exported":   {"fault nfs.export-missing; not among", func(e ends) { e.target.Export = "/srv/my" }},
		"the NFSv4 pseudo-root": {"ok", func(e ends) { e.target.Export = "/" }},
		"a path below fsid=0":   {"ok", func(e ends) { e.target.Export, e.server.Server.Exports[0].Options = "/a", []string{"fsid=0"} }},
		"another network's export": {"fault nfs.export-denied; not to 198.51.100.9", func(e ends) {
			e.server.Server.Exports[0].Clients = "203.0.113.0/24"
		}},
		"somebody else's server": {"ok; No client", func(e ends) { e.target.Address, e.target.Port = netip.MustParseAddr("192.0.2.77"), 2050 }},
	} {
		e := newEnds(t)
		test.change(e)
		wantVerdict(t, name, test.want, e.client, e.server)
	}
}

func TestAClientThatAlsoExportsIsNotToldToListen(t *testing.T) {
	e := newEnds(t)
	e.client.Server = observe(t, files{portlist: tcpOnly, conf: ""})
	wantVerdict(t, "a client", "ok; no RDMA listener", e.client)
}

func TestPastedServers(t *testing.T) {
	const portlistIs = "[root@nas ~]# cat /proc/fs/nfsd/portlist\n"
	for text, want := range map[string]string{
		portlistIs + "rdma 20049\ntcp 2049\n": "ok",
		portlistIs + tcpOnly:                  "fault rpc.no-listener; no RDMA listener",
		portlistIs + "[root@nas ~]# uptime\n": "fault rpc.nfsd-down; not running",
		portlistIs:                            "unknown",
		portlistIs + tcpOnly + "[root@nas ~]# echo rdma 20049 > /proc/fs/nfsd/portlist\n":                     "unknown",
		"[root@nas ~]# grep tcp /proc/fs/nfsd/portlist\n" + tcpOnly:                                           "unknown",
		portlistIs + "rdma 2050\n[root@node7 ~]# mount -o rdma,port=20049 nas:/srv /mnt\n":                    "fault rpc.server-other-port; tries port 20049",
		portlistIs + tcpOnly + "[root@nas ~]# cat /etc/nfs.conf\n[nfsd]\n# threads=8\nrdma-port=20049\n":      "fault rpc.listener-failed; does nothing",
		"$ rpcinfo -p nas\n   program vers proto   port  service\n    100000    4   tcp    111  portmapper\n": "fault rpc.nfsd-down; rpcinfo",
		"$ rpcinfo -p\n   program vers proto   port  service\n    100000    4   tcp    111  portmapper\n":     "unknown",
	} {
		hosts, err := parsers.Parse("paste", text)
		if err != nil {
			t.Fatal(err)
		}
		wantVerdict(t, text, want, hosts...)
	}
}
