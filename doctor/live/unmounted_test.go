package live

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTargetsThatAreNotMounted(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"proc/self/mountinfo": {Data: []byte("1 0 8:1 / / rw - xfs /dev/sda1 rw\n2 1 8:2 / /mnt/ib/disk rw - xfs /dev/sda2 rw\n")},
		"etc/fstab": {Data: []byte("192.0.2.1:/a /mnt/ib nfs rdma,port=20050,vers=3\n" +
			"192.0.2.1:/b /mnt/spare nfs rdma,noauto\n192.0.2.1:/c /mnt/tcp nfs port=2049\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	for asked, export := range map[string]string{"": "/a", "/mnt/ib": "/a", "/mnt/ib/dir/file": "/a", "/mnt/spare": "/b"} {
		targets, err := chooseTargets(t.Context(), &Options{Root: root, Target: asked}, nil)
		if err != nil || len(targets) != 1 || targets[0].Export != export || targets[0].Address.String() != "192.0.2.1" {
			t.Fatalf("%q: got %+v, %v", asked, targets, err)
		}
		if got := targets[0]; export == "/a" && (got.Port != 20050 || got.Version != "3") {
			t.Errorf("%q: got %+v", asked, got)
		}
	}
	for path, refused := range map[string]bool{
		"/mnt/ib": true, "/mnt/spare/file": true, "/mnt/tcp": true, "/mnt": false, "/mnt/ibis": false, "/mnt/ib/disk": false,
	} {
		_, err := chooseTargets(t.Context(), &Options{Root: root, Target: path, VerifyOnly: true}, nil)
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "/etc/fstab") {
			t.Errorf("verify %s: got %v", path, err)
		}
	}
}
