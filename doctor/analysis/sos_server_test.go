package analysis

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
)

func TestAPackedSosArchiveGivesTheServersSettingsAndVersion(t *testing.T) {
	const rpms = "sos_commands/rpm/sh_-c_rpm_--nodigest_-qa_--qf_-59_NVRA_INSTALLTIME_date_sort_-V"
	for version, packages := range map[string][]string{
		"2.5.4": {sosTop + "installed-rpms->" + rpms, sosTop + rpms + "=nfs-utils-2.5.4-27.el9.x86_64  Thu Jan  1 2026\n"},
		"2.6.2": {
			sosTop + "installed-debs->sos_commands/dpkg/dpkg_-l",
			sosTop + "sos_commands/dpkg/dpkg_-l=||/ Name  Version\nii  nfs-kernel-server   1:2.6.2-4   amd64   support\n",
		},
	} {
		archive := tarOf(append(packages,
			sosTop+"proc/fs/nfsd/threads=8\n",
			sosTop+"proc/fs/nfsd/portlist=rdma 20049\ntcp 2049\n",
			sosTop+"etc/nfs.conf=[nfsd]\nthreads=8\n",
			sosTop+"sos_commands/nfs/nfsconf_-d=[nfsd]\n rdma = y\n rdma-port = 20049\n threads = 8\n",
		)...)
		server := mustAnalyze(t, archive, input.Stdin).Facts[0].Server
		if server.UtilsVersion != version || server.Config["rdma-port"].Value != "20049" {
			t.Errorf("got %q and %+v, want %s", server.UtilsVersion, server.Config, version)
		}
	}
}
