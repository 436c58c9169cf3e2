package observe

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/packages"
)

// software records no gap: no check goes by these versions.
func (o *observer) software() []facts.Software {
	found, _ := hostfs.Within(o.ctx, o.root, readSoftware)
	return found
}

// readSoftware falls back on the programs' own files, which is all that a live host with RPM shows.
func readSoftware(root hostfs.Dir) (found []facts.Software) {
	add := func(name, version string) {
		if version != "" {
			found = append(found, facts.Software{Name: name, Version: version})
		}
	}
	installed := packages.Read(root.Text)
	add("rdma-core", cmp.Or(installed.Version("rdma-core", "libibverbs1", "libibverbs"), libraryVersion(root)))
	add("nfs-utils", cmp.Or(installed.Version("nfs-common", "nfs-kernel-server", "nfs-utils", "nfs-client"),
		textIn(root, "sbin/mount.nfs", `nfs-utils (\d[\d.]*)`)))
	add("OFED", cmp.Or(textIn(root, "usr/bin/ofed_info", `((?:MLNX_OFED_LINUX|OFED-internal)-\d[\w.-]*)`),
		installed.Version("mlnx-ofed-kernel-utils", "mlnx-ofa_kernel")))
	add("DOCA", installed.Version("doca-ofed", "doca-host"))
	add("mlnx-nfsrdma",
		installed.Version("mlnx-nfsrdma-dkms", "mlnx-nfsrdma-modules", "kmod-mlnx-nfsrdma", "mlnx-nfsrdma"))
	add("vastnfs", cmp.Or(root.Text("sys/module/sunrpc/parameters/nfs_bundle_version"),
		installed.Version("vastnfs", "vastnfs-dkms", "vastnfs-modules")))
	add("NFS-Ganesha", installed.Version("nfs-ganesha"))
	return found
}

// libraryVersion reads the end of libibverbs.so.1.14.44.0, which is rdma-core's release.
func libraryVersion(root hostfs.Dir) string {
	const release = 4
	for _, dir := range []string{"usr/lib64", "usr/lib", "usr/lib/x86_64-linux-gnu", "usr/lib/aarch64-linux-gnu"} {
		if parts := strings.SplitN(root.Sub(dir).Link("libibverbs.so.1"), ".", release+1); len(parts) > release {
			return parts[release]
		}
	}
	return ""
}

// textIn returns what the pattern's group matches in a file.
func textIn(root hostfs.Dir, name, pattern string) string {
	content, err := root.Bytes(name)
	if err != nil {
		return ""
	}
	if match := regexp.MustCompile(pattern).FindSubmatch(content); match != nil {
		return string(match[1])
	}
	return ""
}
