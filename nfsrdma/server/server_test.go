package server

import (
	"fmt"
	"maps"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// files maps names to contents. The content absent leaves a file out.
type files map[string]string

const (
	absent  = "\x00"
	conf    = "/etc/nfs.conf"
	tcpOnly = "tcp 2049\ntcp 2049\n"
)

func utils(version string) string {
	return "Package: nfs-common\nVersion: 9\n\nPackage: nfs-kernel-server\nStatus: install ok installed\nVersion: 1:" + version + "-4\n\n"
}

// observe reads a healthy Debian server with some files changed.
func observe(t *testing.T, changed files) *facts.Server {
	t.Helper()
	tree, _ := writeServer(t, changed)
	return Observe(tree)
}

func writeServer(t *testing.T, changed files) (tree *hosttree.Tree, root string) {
	t.Helper()
	all := files{
		portlist:                "rdma 20049\nrdma 20049\n" + tcpOnly,
		"/proc/fs/nfsd/threads": "8\n",
		nfsdStats:               "rc 0 5 90\nth 8 0 0.000\nnet 95 0 20 3\nrpc 95 3 1 2 0\n",
		etab:                    "/srv/my\\040data\t198.51.100.0/24(rw,sync,fsid=1)\n",
		conf:                    "[general]\npipefs-directory=/run/rpc_pipefs\n[nfsd]\n# rdma=n\nrdma=y\nrdma-port=20049\n",
		"/etc/services":         "nfs\t\t2049/tcp\t\t# Network File System\nnfs 2049/udp\n",
		"/var/lib/dpkg/status":  utils("2.6.2"),
		"/run/systemd/system/x": "", "/etc/systemd/system/multi-user.target.wants/nfs-server.service": "",
		svcrdmaDir + "max_requests": "64\n", svcrdmaDir + "rdma_stat_recv": "75\n", svcrdmaDir + "rdma_stat_sq_starve": "0\n",
	}
	maps.Copy(all, changed)
	root = t.TempDir()
	for name, content := range all {
		if content == absent {
			continue
		}
		if err := os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return hosttree.Open(root), root
}

// wantVerdict takes "STATUS CODE; words that the first finding says".
func wantVerdict(t *testing.T, name, want string, hosts ...*facts.Host) {
	t.Helper()
	r := diagnosis.Judge(Checks(), hosts...)
	verdict, words, _ := strings.Cut(want, "; ")
	got, said := strings.TrimSpace(fmt.Sprint(r.Verdict.Status, " ", r.Verdict.Code)), ""
	if len(r.Findings) > 0 {
		said = fmt.Sprint(r.Findings[0].Title, " ", r.Findings[0].Explanation, r.Findings[0].Fix)
	}
	if got != verdict || !strings.Contains(said, words) || words == "" && said != "" {
		t.Errorf("%s: got %s; %s\nwant %s", name, got, said, want)
	}
}

func clientInfo(address, status, callback string) string {
	return fmt.Sprintf("clientid: 0x6a1f\naddress: %q\nstatus: %s\nseconds from last renew: 7\nname: \"Linux NFSv4.2 c\"\n"+
		"minor version: 2\ncallback state: %s\ncallback address: \"198.51.100.9:0\"\n", address, status, callback)
}

func TestObserve(t *testing.T) {
	s := observe(t, files{"/proc/fs/nfsd/clients/3/info": clientInfo("[::ffff:198.51.100.9]:0", "confirmed", "UP")})
	c, e := s.Clients[0], s.Exports[0]
	got := []any{*s.Threads, len(s.Listeners), s.UtilsVersion, s.Counters, e.Path, e.Clients, e.Options, c.Address.String(), c.Version, *c.SinceRenewal}
	want := []any{
		8, 4, "2.6.2", facts.Counters{"rpc_calls": 95, "rpc_bad_format": 1, "rpc_bad_auth": 2, "rdma_stat_recv": 75, "rdma_stat_sq_starve": 0},
		"/srv/my data", "198.51.100.0/24", []string{"rw", "sync", "fsid=1"}, "198.51.100.9", "4.2", 7,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if s := observe(t, files{portlist: "", "/proc/fs/nfsd/threads": "0\n", etab: "", "/etc/exports": "# /srv host(rw)\n"}); s != nil {
		t.Errorf("a client with the server's package installed is taken for a server: %+v", s)
	}
}

// The expectations follow main in nfs-utils' nfsd.c, nfssvc_set_rdmaport and conffile.c.
func TestAServerAlone(t *testing.T) {
	const (
		trap      = "fault rpc.listener-failed; "
		transient = "warning rpc.server-not-persistent; "
		byHand    = "ExecStart=/bin/sh -c 'echo rdma 20049 >/proc/fs/nfsd/portlist'\n"
		defaults  = "/etc/default/nfs-kernel-server"
		option    = `RPCNFSDOPTS="--rdma=20049"`
		nfsdctl   = "ExecStart=/bin/sh -c '/usr/sbin/nfsdctl autostart || /usr/sbin/rpc.nfsd'\n"
	)
	for name, test := range map[string]struct {
		want  string
		files files
	}{
		"healthy":            {"ok", nil},
		"stopped":            {"fault rpc.nfsd-down; not running", files{portlist: "", "/proc/fs/nfsd/threads": "0", etab: "", "/etc/exports": "/srv *(rw)"}},
		"never configured":   {"fault rpc.no-listener; rdma-port 20049", files{portlist: tcpOnly, conf: "[nfsd]\n"}},
		"old utils' advice":  {"fault rpc.no-listener; write rdma=20049", files{portlist: tcpOnly, conf: "", "/var/lib/dpkg/status": utils("2.3.3")}},
		"another port":       {"warning rpc.server-other-port; port 20050", files{portlist: "rdma 20050\n", conf: "[nfsd]\nrdma=20050\n"}},
		"swapped bytes":      {"warning rpc.server-other-port; bytes swapped", files{portlist: "rdma 20814\n", conf: "[nfsd]\nrdma=20814\n"}},
		"no name in netbase": {trap + "needs the name nfsrdma", files{portlist: tcpOnly, conf: "[nfsd]\nrdma=y\n"}},
		"the port alone":     {trap + "does nothing without", files{portlist: tcpOnly, conf: "[nfsd]\nrdma-port=20049\n"}},
		"y on RHEL 8.1":      {trap + "for a port's name", files{portlist: tcpOnly, "/var/lib/dpkg/status": absent, "/installed-rpms": "nfs-utils-2.3.3-26.el8.x86_64 Thu\n"}},
		"y on RHEL 8.10":     {"ok", files{"/var/lib/dpkg/status": absent, "/installed-rpms": "nfs-utils-2.3.3-59.el8_10.1.x86_64 Thu\n"}},
		"y before 2.4.2":     {trap + "for a port's name", files{portlist: tcpOnly, "/var/lib/dpkg/status": utils("2.3.3")}},
		"a misspelt yes":     {trap + "neither y", files{portlist: tcpOnly, conf: "[nfsd]\nrdma=enabled\n"}},
		"nfsdctl and a port": {trap + "old form", files{
			portlist: tcpOnly, conf: "[nfsd]\nrdma=20049\n", "/usr/sbin/nfsdctl": "", "/lib/systemd/system/nfs-server.service": nfsdctl,
		}},
		"nfsdctl on an old kernel": {"ok", files{
			conf: "[nfsd]\nrdma=20049\n", "/usr/sbin/nfsdctl": "", "/lib/systemd/system/nfs-server.service": nfsdctl,
			"/proc/sys/kernel/osrelease": "6.1.0-18-amd64",
		}},
		"a later drop-in":             {transient + "does not ask", files{conf + ".d/9-a.conf": "[nfsd]\nrdma=y\n", conf + ".d/10-b.conf": "[nfsd]\nrdma=n\n"}},
		"the vendor's file":           {"ok", files{conf: absent, "/usr/etc/nfs.conf": "[nfsd]\nrdma=20049\n"}},
		"the vendor's file discarded": {transient + "does not ask", files{conf: "[nfsd]\n", "/usr/etc/nfs.conf": "[nfsd]\nrdma=20049\n"}},
		"the old form":                {"ok", files{conf: "[nfsd]\nrdma=20049\n"}},
		"a name in services":          {"ok", files{conf: "[NFSD]\n RDMA = \"Yes\"\n", "/etc/services": "nfsrdma 20049/tcp # NFS over RDMA\n"}},
		"comments after values":       {"ok", files{conf: "[nfsd]\nrdma=y # on\nrdma-port=20049 ; usual\n"}},
		"a drop-in":                   {"ok", files{conf: "[nfsd]\nrdma=n\n", conf + ".d/rdma.conf": "[nfsd]\nrdma=y\nrdma-port=20049\n"}},
		"an include":                  {"ok", files{conf: "[nfsd]\ninclude = -rdma.inc\n", "/etc/rdma.inc": "rdma=20049\n"}},
		"a loop of includes":          {"ok", files{conf: "[nfsd]\ninclude=/etc/nfs.conf\n"}},
		"a variable":                  {"ok", files{conf: "[environment]\nPORT=20049\n[nfsd]\nrdma=$PORT\n"}},
		"a unit's hook": {"ok", files{
			conf: "", "/etc/systemd/system/nfs-server.service.d/rdma.conf": "ExecStartPost=/bin/sh -c 'echo rdma 20049 >/proc/fs/nfsd/portlist'\n",
		}},
		"rc.local":                     {transient + "only at boot", files{conf: "", "/etc/rc.local": byHand}},
		"a unit at boot":               {transient + "only at boot", files{conf: "", localUnits + "/rdma.service": "After=nfs-server.service\n" + byHand}},
		"a unit that follows":          {"ok", files{conf: "", localUnits + "/rdma.service": "PartOf=nfs-server.service\n" + byHand}},
		"Debian 12's defaults":         {transient + "does not use " + defaults, files{conf: "", defaults: option}},
		"Debian 11's defaults":         {"ok", files{conf: "", defaults: option, "/var/lib/dpkg/status": utils("1.3.4")}},
		"defaults without systemd":     {"ok", files{conf: "", defaults: option, "/run/systemd/system/x": absent}},
		"no last newline":              {transient + "echo >> /etc/nfs.conf", files{conf: "[nfsd]\nrdma-port=20049\nrdma=y"}},
		"no newline, no listener":      {trap + "no newline", files{portlist: tcpOnly, conf: "", conf + ".d/a.conf": "[nfsd]\nrdma=20049"}},
		"no newline after another key": {"ok", files{conf: "[nfsd]\nrdma=20049\nthreads=8"}},
		"added by hand":                {transient + "does not ask for it", files{conf: "[nfsd]\n"}},
		"the wrong section":            {transient + "does not ask for it", files{conf: "[mountd]\nrdma=20049\n"}},
		"a hook in a comment":          {transient + "does not ask", files{conf: "", "/etc/rc.local": "# echo rdma 20049 >/proc/fs/nfsd/portlist"}},
		"a trap in waiting":            {transient + "nfsrdma", files{conf: "[nfsd]\nrdma=y\n"}},
		"a port that moves":            {transient + "to 20050", files{conf: "[nfsd]\nrdma=y\nrdma-port=20050\n"}},
		"no systemd":                   {"ok; whatever starts nfsd", files{conf: "", "/run/systemd/system/x": absent}},
		"no exports":                   {"fault nfs.export-denied; exports nothing", files{etab: ""}},
		"few credits":                  {"warning rpc.server-queues; only 4 calls", files{svcrdmaDir + "max_requests": "4"}},
		"starved long ago":             {"ok; since boot", files{svcrdmaDir + "rdma_stat_sq_starve": "12"}},
		"a client that is shut out":    {"warning nfs.export-denied; 192.0.2.9", files{"/proc/fs/nfsd/clients/3/info": clientInfo("192.0.2.9:0", "confirmed", "DOWN")}},
		"an absent client":             {"ok; Out of touch", files{"/proc/fs/nfsd/clients/3/info": clientInfo("198.51.100.9:0", "courtesy", "DOWN")}},
	} {
		wantVerdict(t, name, test.want, &facts.Host{Name: "nas", Server: observe(t, test.files)})
	}
}

func TestWhatChangesBetweenTwoReadings(t *testing.T) {
	blocked := func(function string, threads int) files {
		f := files{"/proc/fs/nfsd/threads": "2", "/proc/2/task/2/children": "70 900 901 ", "/proc/70/stat": "70 (kswapd0) D 2"}
		for pid := 900; pid < 900+threads; pid++ {
			f[fmt.Sprintf("/proc/%d/stat", pid)], f[fmt.Sprintf("/proc/%d/wchan", pid)] = fmt.Sprint(pid, " (nfsd) D 2 0"), function
		}
		return f
	}
	serving := blocked("svc_rdma_sendto", 2)
	serving[nfsdStats] = "rpc 4000 0 0 0 0"
	for name, test := range map[string]struct {
		want           string
		earlier, later files
	}{
		"all threads stuck": {"fault rpc.transport-hangs; 2 of the 2", blocked("svc_rdma_sendto", 2), blocked("svc_rdma_sendto", 2)},
		"one thread stuck":  {"warning rpc.transport-hangs; 1 of the 2", blocked("svc_rdma_sendto", 1), blocked("svc_rdma_sendto", 2)},
		"busy":              {"ok", blocked("svc_rdma_sendto", 2), serving},
		"seen once":         {"ok", nil, blocked("svc_rdma_sendto", 2)},
		"a slow disk":       {"ok", blocked("folio_wait_bit_common", 2), blocked("folio_wait_bit_common", 2)},
		"frozen":            {"fault data.frozen; fsfreeze", blocked("percpu_rwsem_wait", 1), blocked("percpu_rwsem_wait", 1)},
		"starving":          {"warning rpc.server-queues; 9 in all", nil, files{svcrdmaDir + "rdma_stat_sq_starve": "9"}},
	} {
		later := observe(t, test.later)
		NoteChanges(observe(t, test.earlier), later)
		wantVerdict(t, name, test.want, &facts.Host{Server: later})
	}
}

func TestWhomAnExportAdmits(t *testing.T) {
	for clients, want := range map[string]bool{
		"198.51.100.9": true, "198.51.100.8": false, "198.51.100.0/24": true, "198.51.100.128/25": false,
		"198.51.100.0/255.255.255.0": true, "198.51.0.0/255.255.255.0": false, "2001:db8::/64": false,
		"*": true, "*.example.org": true, "@cluster": true,
	} {
		s := &facts.Server{Exports: []facts.Export{{Clients: clients}}}
		if got := newAccess(s).mayCoverAny(netip.MustParseAddr("198.51.100.9")); got != want {
			t.Errorf("%s: got %v", clients, got)
		}
	}
}
