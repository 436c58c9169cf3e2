package server

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/cmid"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

const mountinfo = "/proc/self/mountinfo"

func mountTable(points ...string) string {
	table := "1 0 8:1 / / rw - ext4 /dev/sda1 rw\n"
	for i, point := range points {
		point, kind, _ := strings.Cut(point, " ")
		table += fmt.Sprintf("%d 1 8:%d / %s rw - %s /dev/sdb rw\n", i+2, i+2, point, kind)
	}
	return table
}

func TestExportedFolders(t *testing.T) {
	const (
		tebibyte = 1 << 40
		fstab    = "/dev/sdb /srv xfs defaults,nofail 0 2\n"
	)
	roomy, full := space{size: tebibyte, free: 1 << 30}, space{size: tebibyte, free: 20 << 10}
	for name, test := range map[string]struct {
		want  string
		files files
		room  space
		err   error
	}{
		"sound":                {"ok", nil, roomy, nil},
		"missing":              {"fault nfs.export-missing; /srv/b does not exist (and 1 more)", files{etab: "/srv/b *(rw)\n/srv/c *(rw)"}, roomy, nil},
		"under rootdir":        {"ok", files{etab: "/a *(rw)", conf + ".d/a.conf": "[exports]\nrootdir=/srv\n"}, roomy, nil},
		"in fstab":             {"fault nfs.export-missing; mount /srv &&", files{"/etc/fstab": fstab}, roomy, nil},
		"in fstab and mounted": {"ok", files{"/etc/fstab": fstab, mountinfo: mountTable("/srv xfs")}, roomy, nil},
		"noauto":               {"ok", files{"/etc/fstab": "/dev/sdb /srv xfs noauto 0 0\n"}, roomy, nil},
		"mountpoint":           {"fault nfs.export-missing; mount /srv/a &&", files{etab: "/srv/a *(rw,mountpoint)"}, roomy, nil},
		"mountpoint=":          {"ok", files{etab: "/srv/a *(rw,mountpoint=/srv)", mountinfo: mountTable("/srv xfs")}, roomy, nil},
		"full":                 {"fault data.full; df -h /srv", files{mountinfo: mountTable("/srv xfs")}, full, nil},
		"full and read-only":   {"ok", files{etab: "/srv/a *(ro)"}, full, nil},
		"no inodes":            {"fault data.full; inodes", nil, space{size: tebibyte, free: tebibyte, inodes: 9}, nil},
		"shut down":            {"fault data.server-io-error; /srv/a", nil, roomy, syscall.EIO},
		"not permitted":        {"ok", nil, roomy, syscall.EACCES},
	} {
		all := files{etab: "/srv/a *(rw)", "/srv/a/file": "", mountinfo: mountTable()}
		for name, content := range test.files {
			all[name] = content
		}
		tree, _ := writeServer(t, all)
		s := Observe(tree)
		s.Inspection = &facts.ServerInspection{}
		_, s.Inspection.BadFolders = inspectFolders(t.Context(), tree, s, func(string) (space, error) { return test.room, test.err })
		wantVerdict(t, name, test.want, &facts.Host{Server: s})
	}
}

func TestAFileSystemThatHangsIsAskedOnce(t *testing.T) {
	tree, _ := writeServer(t, files{
		etab: "/hung/a *(rw)\n/hung/b *(rw)\n/srv *(rw)", "/hung/a/x": "", "/hung/b/x": "", "/srv/x": "",
		mountinfo: mountTable("/hung fuse"),
	})
	sound, bad := inspectFolders(t.Context(), tree, Observe(tree), func(dir string) (space, error) {
		if strings.Contains(dir, "/hung/") {
			<-t.Context().Done()
		}
		return space{}, nil
	})
	if sound != 1 || len(bad) != 1 || bad[0].Trouble != facts.FolderHangs || bad[0].MountPoint != "/hung" {
		t.Errorf("got %d sound, and %+v", sound, bad)
	}
}

func TestExportsThatWereNotApplied(t *testing.T) {
	const (
		loaded = "/srv/a\t198.51.100.0/24(rw,sync,wdelay,hide,nocrossmnt,secure,root_squash,no_all_squash,sec=sys,rw,secure)\n" +
			"/srv/a\tn1.example.org(ro,sync,root_squash,sec=sys,ro)\n"
		same = "/srv/a 198.51.100.0/24(rw) n1.example.org\n"
	)
	for name, test := range map[string]struct {
		exports string
		edited  time.Duration
		want    []string
	}{
		"a comment":        {same + "# new\n", time.Hour, nil},
		"other spellings":  {"/srv/link/ -rw 198.51.100.0/255.255.255.0 \\\n n1(ro)\n", time.Hour, nil},
		"a duplicate":      {same + "/srv/a 198.51.100.0/24(ro)\n", time.Hour, nil},
		"a new path":       {same + "/srv/b *(rw)\n", time.Hour, []string{"added /srv/b *"}},
		"a new host":       {same + "/srv/a n2(rw)\n", time.Hour, []string{"added /srv/a n2"}},
		"other options":    {strings.Replace(same, "rw", "rw,no_root_squash", 1), time.Hour, []string{"changed /srv/a 198.51.100.0/24"}},
		"a host taken out": {"/srv/a 198.51.100.0/24(rw)\n", time.Hour, []string{"removed /srv/a n1.example.org"}},
		"exported by hand": {"", -time.Hour, nil},
	} {
		tree, root := writeServer(t, files{etab: loaded, "/etc/exports": test.exports, "/srv/a/x": ""})
		if err := os.Symlink("a", filepath.Join(root, "srv/link")); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(filepath.Join(root, "etc/exports"), time.Time{}, time.Now().Add(test.edited)); err != nil {
			t.Fatal(err)
		}
		s := Observe(tree)
		s.Inspection = &facts.ServerInspection{Unapplied: unappliedExports(t.Context(), tree, s)}
		var got []string
		for _, change := range s.Inspection.Unapplied {
			got = append(got, change.Kind+" "+change.Export.Path+" "+change.Export.Clients)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		if test.want != nil {
			wantVerdict(t, name, "warning nfs.exports-not-applied; exportfs -ra", &facts.Host{Server: s})
		}
	}
}

func TestMountd(t *testing.T) {
	process := func(name, state string) files {
		return files{"/proc/2/comm": "kthreadd", "/proc/80/comm": name, "/proc/80/stat": "80 (" + name + ") " + state + " 1 80"}
	}
	asked, container := process("rpc.mountd", "S"), process("bash", "S")
	asked["/proc/net/rpc/auth.unix.ip/channel"], container["/proc/2/comm"] = "nfsd 198.51.100.9\n", "sh"
	for name, test := range map[string]struct {
		want  string
		files files
	}{
		"running":        {"ok", process("rpc.mountd", "S")},
		"exportd":        {"ok", process("nfsv4.exportd", "R")},
		"in a container": {"ok", container},
		"gone":           {"fault nfs.export-failed; systemctl restart nfs-mountd", process("bash", "S")},
		"a zombie":       {"fault nfs.export-failed; rpc.mountd does not", process("rpc.mountd", "Z")},
		"stopped":        {"fault nfs.export-failed; signal", process("rpc.mountd", "T")},
		"blocked":        {"fault nfs.export-failed; wchan", process("rpc.mountd", "D")},
		"silent":         {"fault nfs.export-failed; getent", asked},
	} {
		tree, _ := writeServer(t, test.files)
		s := Observe(tree)
		s.Mountd = findMountd(tree)
		s.Inspection = &facts.ServerInspection{MountdWaits: lastingMountdWaits(t.Context(), tree, 0)}
		wantVerdict(t, name, test.want, &facts.Host{Server: s})
	}
}

// The lines follow ip_map_show and c_show in the kernel.
func TestMountdsAnswers(t *testing.T) {
	earlier := []string{
		"#class IP domain", "nfsd 192.0.2.1 @a,*.b", "# nfsd 192.0.2.2 -no-domain-", "# nfsd 192.0.2.3 -no-domain-",
		"# nfsd 192.0.2.4 @expired", "nfsd 192.0.2.5 $192.0.2.5",
	}
	later := slices.Clone(earlier)
	later[3] = "nfsd 192.0.2.3 @a"
	if got := fmt.Sprint(mountdAnswers(earlier, later)); got != "[{192.0.2.1 [@a *.b]} {192.0.2.2 []}]" {
		t.Error(got)
	}
}

func TestASpaceBeforeTheOptions(t *testing.T) {
	for line, want := range map[string]string{
		"/srv 198.51.100.0/24 (rw,no_root_squash)\n": "warning nfs.export-open; 198.51.100.0/24(rw,no_root_squash)",
		"/srv a(ro) b\t(rw,no_root_squash)\r\n":      "warning nfs.export-open; b(rw,no_root_squash)",
		"/srv * (rw,no_root_squash)\n":               "warning nfs.export-open; ignore",
		"/srv a(rw) (ro) # b (rw)\n":                 "ok",
		"/srv -async (ro)\n":                         "ok",
	} {
		wantVerdict(t, line, want, &facts.Host{Server: observe(t, files{"/etc/exports": line})})
		wantVerdict(t, "pasted "+line, want, parse(t, "nas# cat /proc/fs/nfsd/portlist\nrdma 20049\nnas# cat /etc/exports\n"+line)...)
	}
}

func parse(t *testing.T, text string) []*facts.Host {
	t.Helper()
	hosts, err := parsers.Parse("paste", text)
	if err != nil {
		t.Fatal(err)
	}
	return hosts
}

// The order is that of the examples in strverscmp(3).
func TestDropInsApplyInVersionOrder(t *testing.T) {
	want := []string{"000", "00", "01", "010", "09", "0", "1", "9", "9-rdma", "10", "10-site", "jan2", "jan10"}
	got := slices.Clone(want)
	slices.Reverse(got)
	slices.SortFunc(got, compareVersions)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOneClient(t *testing.T) {
	address := netip.MustParseAddr("198.51.100.9")
	named := func(s *facts.Server) { s.Exports[0].Clients = "@nodes" }
	answered := func(clients ...string) func(ends) {
		return func(e ends) {
			named(e.server.Server)
			e.server.Server.Inspection.MountdAnswers = []facts.MountdAnswer{{Address: address, Clients: clients}}
		}
	}
	firewall := func(outcomes ...facts.FirewallOutcome) func(ends) {
		return func(e ends) {
			for _, outcome := range outcomes {
				found := e.server.Server.Inspection
				found.Firewall = append(found.Firewall, facts.FirewallTest{Protocol: "udp", Port: 4791, Outcome: outcome})
			}
		}
	}
	idle := func(e ends) { e.server.Server.Connections = nil }
	for name, test := range map[string]struct {
		asked, unasked string
		change         func(ends)
	}{
		"served": {"ok", "ok", func(ends) {}},
		"idle":   {"ok", "ok", idle},
		"on TCP": {"warning nfs.tcp-mount; 198.51.100.9", "ok", func(e ends) { e.server.Server.Connections[0].Protocol = "tcp" }},
		"not covered": {"fault nfs.export-denied; add 198.51.100.9", "warning nfs.export-denied; add 198.51.100.9", func(e ends) {
			e.server.Server.Exports[0].Clients = "203.0.113.0/24"
		}},
		"a netgroup":          {"unknown", "ok", func(e ends) { named(e.server.Server) }},
		"in the netgroup":     {"ok", "ok", answered("@nodes")},
		"not in the netgroup": {"fault nfs.export-denied; 198.51.100.9", "warning nfs.export-denied; RDMA", answered()},
		"TLS only":            {"fault nfs.export-denied; xprtsec", "ok", func(e ends) { e.server.Server.Exports[0].Options = []string{"xprtsec=tls"} }},
		"TLS or none":         {"ok", "ok", func(e ends) { e.server.Server.Exports[0].Options = []string{"xprtsec=none:tls"} }},
		"no route": {"fault network.no-route; ip route get 198.51.100.9", "ok", func(e ends) {
			idle(e)
			e.server.Server.Asked.Path = &facts.Path{RouteError: "network is unreachable"}
		}},
		"the management network": {"fault network.route-not-rdma; eth0", "ok", func(e ends) {
			idle(e)
			e.server.Server.Asked.Path = &facts.Path{Interfaces: []string{"eth0"}}
		}},
		"its port is down": {"fault port.down; mlx5_0 port 1", "ok", func(e ends) {
			e.port.State = facts.PortDown
			e.server.Devices[0].Ports = append(e.server.Devices[0].Ports, facts.Port{Number: 2, State: facts.PortActive})
		}},
		"bound elsewhere": {"fault rpc.no-listener; 203.0.113.4", "ok", func(e ends) {
			idle(e)
			e.server.Server.ListenAddresses = []netip.Addr{netip.MustParseAddr("203.0.113.4")}
		}},
		"another's folder": {"ok", "fault nfs.export-missing; /other", func(e ends) {
			s := e.server.Server
			s.Exports = append(s.Exports, facts.Export{Path: "/other", Clients: "203.0.113.7"})
			s.Inspection.BadFolders = []facts.ExportFolder{{Path: "/other", Trouble: facts.FolderMissing}}
		}},
		"a firewall":     {"fault network.firewall; 4791/udp", "fault network.firewall; 4791/udp", firewall(facts.FirewallDrops)},
		"another way in": {"ok", "ok", firewall(facts.FirewallDrops, facts.FirewallUndecided)},
	} {
		e := newEnds(t)
		s := e.server.Server
		s.Inspection = &facts.ServerInspection{}
		addRDMAConnections(s, []cmid.ID{
			{Local: netip.MustParseAddrPort("198.51.100.4:20049"), Peer: netip.AddrPortFrom(address, 40000)},
			{Local: netip.MustParseAddrPort("198.51.100.4:4420"), Peer: netip.MustParseAddrPort("192.0.2.8:40000")},
		})
		s.Asked = &facts.AskedClient{Address: address, Path: &facts.Path{
			Interfaces: []string{"eth1"}, Device: "mlx5_0", Port: 1, SourceAddress: netip.MustParseAddr("198.51.100.4"),
		}}
		test.change(e)
		wantVerdict(t, name+", asked", test.asked, e.server)
		s.Asked = nil
		wantVerdict(t, name, test.unasked, e.server)
	}
}

func TestOnlySoftwareDevicesMeetTheFirewall(t *testing.T) {
	for driver, want := range map[string]string{"mlx5_core": "", "rdma_rxe": "eth1 udp 4791", "siw": "eth1 tcp 20049"} {
		host := newEnds(t).server
		host.Devices[0].Driver = driver
		got := ""
		for _, packet := range FirewallPackets(host) {
			got += fmt.Sprint(packet.Interface, " ", packet.Protocol, " ", packet.Port)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", driver, got, want)
		}
	}
}

func TestPastedListenersAndExports(t *testing.T) {
	const (
		mount = "node7# mount -t nfs -o vers=3,proto=rdma,port=20049 192.0.2.1:/srv /mnt\n"
		bound = "nas# nfsdctl listener\ntcp:0.0.0.0:2049\nrdma:198.51.100.4:20049\n"
	)
	hosts := parse(t, bound)
	wantVerdict(t, "a bound listener", "ok", hosts...)
	if got := fmt.Sprint(hosts[0].Server.ListenAddresses); got != "[198.51.100.4]" {
		t.Error(got)
	}
	wantVerdict(t, "TLS only", "fault nfs.export-denied; xprtsec",
		parse(t, mount+"nas# exportfs -v\n/srv 192.0.2.0/24(sync,rw,xprtsec=mtls)\n")...)
}
