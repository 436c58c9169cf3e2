package live

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheOptionsOfAWantedMount(t *testing.T) {
	root := t.TempDir()
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"proc/self/mountinfo": "1 0 8:1 / / rw - xfs /dev/sda1 rw\n2 1 0:40 / /data rw - autofs /etc/auto.data rw,indirect\n" +
			"3 1 0:41 / /opt/x rw - autofs auto.direct rw,direct\n4 1 0:42 / /net rw - autofs -hosts rw,indirect\n" +
			"5 1 0:43 / /run/prog rw - autofs /etc/auto.prog rw,indirect\n",
		"etc/fstab": "192.0.2.1:/a /mnt/a nfs rdma,port=20050,v4.1,noauto\n192.0.2.1:/tcp /mnt/tcp nfs vers=3,port=2050\n" +
			"192.0.2.7:/b /mnt/b nfs4 defaults\n",
		"etc/nfsmount.conf": "[ NFSMount_Global_Options ]\n# Nfsvers=3\nDefaultvers=4\n" +
			"[ Server \"192.0.2.7\" ]\nProto=RDMA\nPort=20051\n[ Server \"192.0.2.8\" ]\nNfsvers=4.0\n",
		"etc/nfsmount.conf.d/site.conf": "[Server \"192.0.2.8\"]\r\nSec=krb5p\r\n",
		"etc/auto.master": "+dir:/etc/auto.master.d\n/data /etc/auto.data --timeout 60 -rdma,vers=3 # data\n" +
			"/net -hosts\n/run/prog program:/etc/auto.prog\n+auto.master\n",
		"etc/auto.master.d/x.autofs": "/- auto.direct\n",
		"etc/auto.direct":            "/opt/x -fstype=nfs4,rdma 192.0.2.3(1),192.0.2.4(2):/x\n",
		"etc/auto.prog":              "key 192.0.2.1:/wrong\n",
		"etc/auto.data": "* 192.0.2.2:/home/&\ncd -fstype=iso9660 :/dev/sr0\n\"a b\" -nfsvers=4.2 192.0.2.2:/ab\n" +
			"tree / 192.0.2.2:/top \\\n  /sub -port=20052 192.0.2.5:/sub\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	// Each answer is the source, the port, the version and sec=.
	for asked, want := range map[string]string{
		"192.0.2.1:/a/":           "192.0.2.1:/a/ 20050 4.1",
		"192.0.2.1:/a vers=3":     "192.0.2.1:/a 20049 3",
		"192.0.2.1:/a tcp,port=1": "192.0.2.1:/a 20049",
		"192.0.2.1:/tcp":          "192.0.2.1:/tcp 20049",
		"192.0.2.9:/a":            "192.0.2.9:/a 20049",
		"192.0.2.8:/c":            "192.0.2.8:/c 20049 4.0 krb5p",
		"192.0.2.8:/c v3,sec=sys": "192.0.2.8:/c 20049 3 sys",
		"192.0.2.2:/home/ann":     "192.0.2.2:/home/ann 20049 3",
		"192.0.2.1":               "192.0.2.1: 20049",
		"[2001:db8::1]:":          "2001:db8::1: 20049",
		"":                        "192.0.2.7:/b 20051 4",
		"/data/ann/file":          "192.0.2.2:/home/ann 20049 3",
		"/data/a_b":               "192.0.2.2:/ab 20049 4.2",
		"/data/tree/file":         "192.0.2.2:/top 20049 3",
		"/data/tree/sub/file":     "192.0.2.5:/sub 20052 3",
		"/opt/x/file":             "192.0.2.3:/x 20049 4",
		"/net/192.0.2.6/srv":      "192.0.2.6:/srv 20049",
		"/data/cd":                "refused",
		"/run/prog/key":           "refused",
	} {
		target, options, _ := strings.Cut(asked, " ")
		o := &Options{Root: root, Target: strings.ReplaceAll(target, "_", " "), MountOptions: options}
		targets, err := chooseTargets(t.Context(), o, nil)
		got := "refused"
		if err == nil && len(targets) == 1 {
			x := targets[0]
			got = strings.TrimSpace(fmt.Sprintf("%s:%s %d %s %s", x.Server, x.Export, x.Port, x.Version, x.Wanted.Options["sec"]))
		}
		if got != want {
			t.Errorf("%q: got %q (%v), want %q", asked, got, err, want)
		}
	}
}
