package mounts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

func observe(t *testing.T, files map[string]string) []facts.Mount {
	t.Helper()
	return Observe(hosttree.Open(writeTree(t, files)))
}

// writeTree makes a tree in which /proc/self is a link, as on a live host.
func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		name = filepath.Join(root, strings.Replace(name, "/self/", "/41/", 1))
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("41", root+"/proc/self"); err != nil {
		t.Fatal(err)
	}
	return root
}

const oneMount = "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 20 0:40 / /mnt/a ro,relatime - nfs4 nas:/srv " + overRDMA + "\n"

func TestMountstatsFieldsAreNamedInTheKernelsOrder(t *testing.T) {
	places := map[int]int{}
	for place := 1; place <= 27; place++ {
		places[place] = place
	}
	entry := stats("4.2", 90, places, 0)
	for _, text := range []string{entry, "an odd line\n" + strings.Replace(entry, "age:\t90", "age:\t90\n\tbytes:\t1", 1)} {
		m := observe(t, map[string]string{"/proc/self/mountinfo": oneMount, mountstats: text})[0]
		c := m.Transports[0].Counters
		if c["total_rdma_reply"] != 15 || c["failed_marshal_count"] != 19 || c["bad_reply_count"] != 20 || *m.Age != 90 || m.Counters["READ.ops"] != 400 {
			t.Errorf("got %+v", m)
		}
	}
}

func TestAMountWithItsRequestAndState(t *testing.T) {
	const xprt = switchesDir + "/switch-2/xprt-5-rdma/"
	m := observe(t, map[string]string{
		"/proc/self/mountinfo": oneMount, mountstats: stats("4.2", 90, nil, 0),
		"/etc/fstab":      "nas:/srv /mnt/a/ nfs defaults 0 0\nnas:/other /mnt/a nfs soft 0 0\n",
		"/run/mount/utab": "SRC=nas:/srv TARGET=/mnt/a ROOT=/ ATTRS=proto=rdma,nconnect=2\n",
		xprt + "dstaddr":  "198.51.100.4\n", xprt + "xprt_state": "state= CONNECTED   BOUND \n", xprt + "xprt_info": "cong_win=16384\ntasks_queuelen=3\n",
	})[0]
	if m.Server != "nas" || m.Export != "/srv" || m.Requested["nconnect"] != "2" || !has(m.Options, "ro") || has(m.Options, "rw") || m.Covered {
		t.Errorf("got %+v", m)
	}
	if s := m.Transports[0].State; s == nil || s.Credits != 64 || s.Calls != 3 || !slices.Equal(s.Flags, []string{"CONNECTED", "BOUND"}) {
		t.Errorf("got the state %+v", s)
	}
}

func TestStackedMountsKeepTheirOwnStatistics(t *testing.T) {
	mounts := observe(t, map[string]string{
		"/proc/self/mountinfo": oneMount + "31 30 0:41 / /mnt/a rw - nfs4 nas:/srv " + overRDMA + "\n",
		mountstats:             stats("4.2", 90, nil, 0) + stats("4.2", 5, nil, 0),
	})
	if len(mounts) != 2 || !mounts[0].Covered || mounts[1].Covered || *mounts[0].Age != 90 || *mounts[1].Age != 5 {
		t.Errorf("got %+v", mounts)
	}
}
