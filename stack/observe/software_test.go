package observe

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSoftwareVersions(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"rdma-core 44.0-2, nfs-utils 1:2.6.2-4": {
			"var/lib/dpkg/status": "Package: libibverbs1\nStatus: install ok installed\nVersion: 44.0-2\n\n" +
				"Package: nfs-common\nStatus: install ok installed\nVersion: 1:2.6.2-4\n\n" +
				"Package: vastnfs-dkms\nStatus: deinstall ok config-files\nVersion: 4.0.1\n",
		},
		"rdma-core 39.0-1, vastnfs 4.0.33": {
			"installed-debs": "ii  libibverbs1:amd64  39.0-1  amd64\nrc  nfs-common  1:2.6.1  amd64\nii  vastnfs-dkms 4.0.33 all\n",
		},
		"nfs-utils 2.5.4-20.el9.x86_64, OFED 23.10-OFED.23.10.1.1.9.1.x86_64": {
			"installed-rpms": "nfs-utils-coreos-1-1.el9.x86_64\nnfs-utils-2.5.4-20.el9.x86_64   Tue Jan  9\n" +
				"mlnx-ofa_kernel-23.10-OFED.23.10.1.1.9.1.x86_64\n",
		},
		"rdma-core 48.0, nfs-utils 2.5.4, OFED MLNX_OFED_LINUX-5.8-1.0.1.1, vastnfs 4.0.33": {
			"usr/lib64/libibverbs.so.1":                       "-> libibverbs.so.1.14.48.0",
			"sbin/mount.nfs":                                  "\x7fELF\x00\xff%s: (linux nfs-utils 2.5.4)\n\x00",
			"usr/bin/ofed_info":                               "#!/bin/bash\necho MLNX_OFED_LINUX-5.8-1.0.1.1:\n",
			"sys/module/sunrpc/parameters/nfs_bundle_version": "4.0.33\n",
		},
	} {
		root := t.TempDir()
		for name, content := range files {
			name = filepath.Join(root, name)
			err := os.MkdirAll(filepath.Dir(name), 0o755)
			if target, isLink := strings.CutPrefix(content, "-> "); err == nil && isLink {
				err = os.Symlink(target, name)
			} else if err == nil {
				err = os.WriteFile(name, []byte(content), 0o644)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		var got []string
		for _, s := range Host(t.Context(), root).System.Software {
			got = append(got, s.Name+" "+s.Version)
		}
		if diff := cmp.Diff(want, strings.Join(got, ", ")); diff != "" {
			t.Error(diff)
		}
	}
}
