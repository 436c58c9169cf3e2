package mounts

import (
	"fmt"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

func TestUnmounted(t *testing.T) {
	const units = "/etc/systemd/system/"
	unit := func(point string) string {
		return "[Mount]\nWhat = nas:/srv\nWhere=" + point + "\nType=nfs\nOptions=rdma,port=20049\n"
	}
	root := writeTree(t, map[string]string{
		"/proc/self/mountinfo": oneMount + "31 20 0:41 / /idle rw - autofs systemd-1 rw\n" +
			"32 20 0:42 / /var/home/x rw - nfs4 nas:/srv " + overRDMA + "\n",
		"/var/home/.keep": "",
		fstab: "nas:/srv /mnt/a nfs rdma 0 0\nnas:/srv /home/x nfs rdma 0 0\nnas:/srv /home/y nfs rdma 0 0\n" +
			"nas:/srv /mnt/a/inner nfs rdma\r\n#nas:/srv /old nfs rdma\nnas:/srv /spare nfs rdma,noauto\n" +
			"nas:/srv /idle nfs rdma\nnas:/srv /lazy nfs rdma,x-systemd.automount\n/dev/sdb /disk xfs defaults\n",
		units + "on.mount": unit("/on"), units + "remote-fs.target.wants/on.mount": "",
		units + "on.mount.d/port.conf": "[Mount]\nOptions=rdma,port=20050\n",
		units + "off.mount":            unit("/off"),
		units + "share.mount":          "[Mount]\nWhat=//nas/share\nWhere=/share\nType=cifs\n",
	})
	if err := os.Symlink("var/home", root+"/home"); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range Unmounted(hosttree.Open(root)) {
		got = append(got, fmt.Sprintf("%s on demand=%v port=%s", r.MountPoint, r.OnDemand, r.Options["port"]))
	}
	want := []string{
		"/var/home/y on demand=false port=", "/mnt/a/inner on demand=false port=", "/spare on demand=true port=",
		"/idle on demand=true port=", "/lazy on demand=true port=",
		"/off on demand=true port=20049", "/on on demand=false port=20050",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAMountThatIsNotThere(t *testing.T) {
	r := &facts.MountRequest{MountPoint: "/mnt/a", Source: facts.Source{Name: fstab}}
	host := &facts.Host{Targets: []facts.Target{{Name: r.MountPoint, Unmounted: r}}}
	wantVerdict(t, "fstab", "fault nfs.not-mounted; mount -v /mnt/a", host)
	r.Source.Name = "/etc/systemd/system/mnt-a.mount"
	wantVerdict(t, "a unit", "fault nfs.not-mounted; systemctl start /mnt/a", host)
	r.OnDemand = true
	wantVerdict(t, "on demand", "unknown", host)
}
