package nfs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parsetest"
)

const options = "rw,vers=4.2,rsize=262144,wsize=262144,namlen=255,hard,proto=rdma,port=20049,addr=198.51.100.4"

// listings all show one mount.
var listings = map[string]string{
	"mount":                    "nas:/srv on /mnt/a type nfs4 (" + options + ")",
	"/proc/mounts":             "nas:/srv /mnt/a nfs4 " + options + " 0 0",
	"mountinfo":                "30 20 0:40 / /mnt/a rw,relatime shared:5 - nfs4 nas:/srv " + options,
	"findmnt":                  "TARGET SOURCE FSTYPE OPTIONS\n└─/mnt/a nas:/srv nfs4   " + options,
	"nfsstat -m":               "$ nfsstat -m\n/mnt/a from nas:/srv\n Flags:\t" + options,
	"nfsstat, with no command": "/mnt/a from nas:/srv\n Flags:\t" + options,
	"mountstats":               "device nas:/srv mounted on /mnt/a with fstype nfs4 statvers=1.1\n\topts:\t" + options + "\n\tage:\t9",
	"its program":              "Stats for nas:/srv mounted on /mnt/a:\n  NFS mount options: " + options,
	"wrapped":                  "nas:/srv on /mnt/a type nfs4 (rw,vers=4.2,rsize=262144,wsize=262144,namlen=255,\nhard,proto=rdma,port=20049,addr=198.51.100.4)",
}

func describe(mounts []facts.Mount) (text string) {
	for _, m := range mounts {
		text += fmt.Sprintln(m.Server, m.Export, m.MountPoint, m.Version, m.Protocol, m.Port, m.RSize, m.Address)
	}
	return text
}

func TestEveryListingGivesTheSameMount(t *testing.T) {
	const want = "nas /srv /mnt/a 4.2 rdma 20049 262144 198.51.100.4\n"
	all := ""
	for _, name := range slices.Sorted(maps.Keys(listings)) {
		all += listings[name] + "\n\n"
		if got := describe(parsetest.Host(t, listings[name]+"\n", Formats()...).Mounts); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if got := describe(parsetest.Host(t, all, Formats()...).Mounts); got != want {
		t.Errorf("together: got %q", got)
	}
}

func TestRequestsAreNotMounts(t *testing.T) {
	for _, text := range []string{
		"nas:/srv\t/mnt/a\tnfs\trdma,port=20049\t0 0",
		"$ sudo mount -t nfs -o rdma,port=20049 nas:/srv /mnt/a/",
		"$ mount nas:/srv /mnt/a -vo 'proto=rdma' -oport=20049",
		"mount -t nfs4 -o proto=rdma,port=20049 nas:/srv /mnt/a",
		"SRC=nas:/srv TARGET=/mnt/a ROOT=/ ATTRS=proto=rdma,port=20049",
	} {
		h := parsetest.Host(t, text+"\n", Formats()...)
		if r := h.Client.Requests; h.Mounts != nil || len(r) != 1 || !r[0].AsksForRDMA() || r[0].Options["port"] != "20049" || r[0].MountPoint != "/mnt/a" {
			t.Errorf("%s: got %+v and %+v", text, r, h.Mounts)
		}
	}
}

// The labels are those of display_xprt_stats in nfs-utils' mountstats.py.
const xprtReport = `Stats for nas:/srv mounted on /mnt/a:
  NFS mount age: 1 day, 2:00:05
	Transport protocol: rdma
	Connect count: 41
	Bad replies: 3
	Write segments: 900
`

func TestTheMountstatsProgram(t *testing.T) {
	m := parsetest.Host(t, xprtReport, Formats()...).Mounts[0]
	want := facts.Counters{"connect_count": 41, "bad_reply_count": 3, "write_chunk_count": 900}
	if !maps.Equal(m.Transports[0].Counters, want) || *m.Age != 26*3600+5 || !m.OverRDMA() {
		t.Errorf("got %+v", m)
	}
}

func TestALineOfGrepIsAMountWithoutAName(t *testing.T) {
	mounts := parsetest.Host(t, "$ grep xprt: /proc/self/mountstats\n\txprt:\trdma 0 0 7 0 0 50 50 0 50 0 1 2 3 4 5 6 7 8 0 0\n", Formats()...).Mounts
	if len(mounts) != 1 || !mounts[0].OverRDMA() || mounts[0].Transports[0].Counters["connect_count"] != 7 {
		t.Errorf("got %+v", mounts)
	}
}

const serverPaste = `root@nas:~# cat /proc/fs/nfsd/threads
16
root@nas:~# nfsdctl listener
tcp:[::]:2049
rdma:0.0.0.0:20049
root@nas:~# cat /etc/exports
/old *(ro)
root@nas:~# exportfs -v
/srv          	198.51.100.0/24(sync,wdelay,rw)
/srv/a/path/that/is/long
		<world>(sync,ro)
root@nas:~# cat /etc/nfs.conf
[mountd]
port=20048
[nfsd]
# threads=8
rdma = y
[statd]
rdma-port=1
root@nas:~# rpm -q nfs-utils
nfs-utils-2.3.3-59.el8.x86_64
`

func TestAServersFiles(t *testing.T) {
	s := parsetest.Host(t, serverPaste, Formats()...).Server
	got := fmt.Sprintln(*s.Threads, s.UtilsVersion, s.ListenerList != nil, s.ExportList != nil)
	for _, l := range s.Listeners {
		got += fmt.Sprintln(l.Protocol, l.Port)
	}
	for _, e := range s.Exports {
		got += fmt.Sprintln(e.Path, e.Clients)
	}
	for key, setting := range s.Config {
		got += fmt.Sprintln(key, setting.Value, setting.Source.Line)
	}
	if want := "16 2.3.3-59 true true\ntcp 2049\nrdma 20049\n/srv 198.51.100.0/24\n/srv/a/path/that/is/long *\nrdma y 17\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestOtherTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"/dev/sda1 on / type ext4 (rw,relatime)", "nfsd on /proc/fs/nfsd type nfsd (rw,relatime)", "/dev/sdb1 /data xfs defaults 0 0",
		"I use nfs over rdma 24 hours a day", "# nas:/srv /mnt/a nfs rdma 0 0", "see https://example.org/nfs for the nfs options",
		"[ 12.000000] RPC: 5 call_start nfs4 proc READ (async)", "device /dev/sda1 mounted on / with fstype ext4",
	} {
		if hosts := parsetest.Hosts(t, text+"\n", Formats()...); len(hosts) > 0 {
			t.Errorf("%s: got %+v", text, hosts[0])
		}
	}
}

func TestListsAreBounded(t *testing.T) {
	var text strings.Builder
	for i := range mostKept + 10 {
		fmt.Fprintf(&text, "nas:/srv /mnt/%d nfs4 %s 0 0\n", i, options)
	}
	host := parsetest.Host(t, text.String(), Formats()...)
	if len(host.Mounts) != mostKept || len(host.Gaps) != 1 || !host.Gaps[0].Asked {
		t.Errorf("got %d mounts, and the gaps %+v", len(host.Mounts), host.Gaps)
	}
}

func FuzzFormats(f *testing.F) {
	seeds := append(slices.Sorted(maps.Values(listings)), xprtReport, serverPaste,
		"$ mount -v -o rdma a:/b /c\nmount.nfs: trying text-based options 'rdma,addr=::1'\n", "$ rpcinfo -p a\nprogram vers proto\n100003 3 tcp\n")
	parsetest.Fuzz(f, seeds, Formats()...)
}
