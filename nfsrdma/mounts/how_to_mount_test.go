package mounts

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

func TestASoundExportEndsWithHowToMountIt(t *testing.T) {
	vouch := diagnosis.Check{For: condition.NFSRoutine, Run: func(p *diagnosis.Pass) { p.Vouch("sound") }}
	for name, c := range map[string]struct {
		change       func(*facts.Host, *facts.Target)
		mount, fstab string
	}{
		"plain": {
			mount: "mount -t nfs -o vers=4.2,proto=rdma,port=20049 192.0.2.1:/srv/data /mnt/data",
			fstab: "'192.0.2.1:/srv/data /mnt/data nfs vers=4.2,proto=rdma,port=20049,_netdev,nofail 0 0'",
		},
		"IPv6, with options and a space": {
			change: func(_ *facts.Host, t *facts.Target) {
				t.Server, t.Address, t.Export = "2001:db8::1", netip.MustParseAddr("2001:db8::1"), "/my data"
				t.Wanted.Options = nfstext.Options("rdma,ro,nofail")
			},
			mount: "proto=rdma6,port=20049,nofail,ro '[2001:db8::1]:/my data' '/mnt/my data'",
			fstab: `[2001:db8::1]:/my\040data /mnt/my\040data nfs vers=4.2,proto=rdma6,port=20049,nofail,ro,_netdev 0 0`,
		},
		"a kernel with no callbacks over RDMA": {
			change: func(h *facts.Host, _ *facts.Target) { h.System.Kernel = "3.16.0-4-amd64" },
			mount:  "vers=4.0,", fstab: "vers=4.0,",
		},
		"a mount point that is taken": {
			change: func(h *facts.Host, _ *facts.Target) { h.Mounts = []facts.Mount{{MountPoint: "/mnt/data"}} },
			mount:  " /mnt/data-rdma", fstab: " /mnt/data-rdma ",
		},
		"in fstab already": {
			change: func(_ *facts.Host, t *facts.Target) { t.Wanted.MountPoint = "/data" },
			mount:  "192.0.2.1:/srv/data /data",
		},
	} {
		host := &facts.Host{Targets: []facts.Target{{
			Name: "nfs1:/srv/data", Server: "192.0.2.1", Address: netip.MustParseAddr("192.0.2.1"), Export: "/srv/data",
			Port: 20049, Wanted: &facts.WantedMount{Options: nfstext.Options("proto=rdma")},
			Probe: &facts.Probe{
				ExportOverRDMA: &facts.ExportAccess{Version: "4.2"},
				Versions:       []facts.ExportAccess{{Version: "4.2"}, {Version: "4.1"}, {Version: "4.0"}, {Version: "3"}},
			},
		}}}
		if c.change != nil {
			c.change(host, &host.Targets[0])
		}
		steps := diagnosis.Judge([]diagnosis.Check{vouch, {For: condition.NFSRoutine, Run: suggestMount}}, host).NextSteps
		steps = append(steps, diagnosis.Step{}, diagnosis.Step{})
		mount, fstab := steps[0].Command, steps[1].Command
		if !strings.Contains(mount, c.mount) || !strings.Contains(fstab, c.fstab) || (fstab == "") != (c.fstab == "") {
			t.Errorf("%s:\n%s\n%s", name, mount, fstab)
		}
	}
}
