package stack_test

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

// inPod leaves a host's facts as a pod sees them that has one interface of this kind, and asks about an export.
func inPod(kind string, exclusive bool) func(*facts.Host) {
	return func(h *facts.Host) {
		h.System.Container, h.System.HostNetwork, h.System.ExclusiveRDMA = new(true), new(false), &exclusive
		own := netip.MustParsePrefix("10.244.1.5/24")
		h.Network = facts.Network{Interfaces: []facts.Interface{{Name: "eth0", Kind: kind, Addresses: []netip.Prefix{own}}}}
		h.Mounts, h.Targets[0].Mount = nil, nil
		h.Targets[0].Path = &facts.Path{Interfaces: []string{"eth0"}, SourceAddress: own.Addr()}
		if exclusive {
			h.Devices = nil
		}
	}
}

func TestAPodsLimitsAreNotTheHostsFaults(t *testing.T) {
	run(t, []scenario{
		{
			name: "an overlay", host: fixture.Broadcom, live: inPod("veth", false),
			verdict: "fault network.route-not-rdma", says: "container.*veth.*hostNetwork",
		},
		{
			name: "a macvlan with no GID", host: fixture.Broadcom, live: inPod("macvlan", false),
			verdict: "fault network.no-gid", says: "10.244.1.5",
		},
		{
			name: "exclusive mode", host: fixture.Broadcom, live: inPod("veth", true),
			verdict: "fault adapter.no-device", says: "exclusive.*rdma system show",
		},
		{
			name: "memlock", host: fixture.Broadcom, verdict: "warning verbs.memlock", says: "container.*IPC_LOCK",
			live: func(h *facts.Host) {
				h.System.Container, h.Verbs = new(true), &facts.Verbs{Memlock: new(int64(65536))}
			},
		},
		{
			name: "a pod on the host's network sees the host's faults", host: fixture.Broadcom,
			change: func(h *fixture.Host) { h.Adapters = nil }, verdict: "fault adapter.no-device",
			live: func(h *facts.Host) {
				h.System.Container, h.System.HostNetwork, h.Mounts[0].OtherNetwork = new(true), new(true), new(false)
			},
		},
	})
}

func TestAHostWithoutRDMAGetsOneNoteForItsTCPMounts(t *testing.T) {
	t.Parallel()
	h := fixture.Large(1, 6)
	h.Adapters, h.Interfaces = nil, nil
	for i := range h.Mounts {
		h.Mounts[i].TCP = true
	}
	host := observeTree(t, h.Write(t))
	for _, run := range []*facts.Run{host.Run, nil} { // live, and as a copy
		host.Run = run
		if r := doctor.Judge(host); r.Verdict.Status != "ok" || len(r.Findings) != 1 || !strings.Contains(r.Findings[0].Title, "6 mounts") {
			t.Errorf("got %+v, with %+v", r.Verdict, r.Findings)
		}
	}
}

const volume = " rw - nfs4 192.0.2.1:%s rw,vers=4.2,rsize=1048576,wsize=1048576,hard,proto=rdma,port=20049,addr=192.0.2.1\n"

func TestAKubeletsMountsOfOneExportAreOneTarget(t *testing.T) {
	t.Parallel()
	h, table := fixture.InfiniBand(), "1 0 8:1 / / rw - xfs /dev/sda1 rw\n"
	for i := range 200 {
		table += fmt.Sprintf("%d 1 0:55 / /var/lib/kubelet/pods/%[1]d/volumes/kubernetes.io~nfs/data"+strings.Replace(volume, "%s", "%[2]s", 1),
			100+i, []string{"/export", fmt.Sprint("/export/pvc-", i)}[i%2])
	}
	table += fmt.Sprintf("2 1 0:55 / /mnt/same"+volume+"3 1 0:55 / /mnt/other"+volume, "/export", "/other")
	h.Files["proc/4242/mountinfo"] = table
	targets := doctor.Judge(observeTree(t, h.Write(t))).Targets
	if len(targets) != 2 || targets[0].Name != "/mnt/same" || len(targets[0].SameMounts) != 200 || targets[1].Name != "/mnt/other" {
		t.Errorf("got %d targets, the first %s with %d more", len(targets), targets[0].Name, len(targets[0].SameMounts))
	}
}

func TestAPathIsFollowedAsAProcessSeesIt(t *testing.T) {
	t.Parallel()
	h := fixture.InfiniBand()
	h.Files["proc/77/mountinfo"] = fmt.Sprintf("7 6 0:9 / / rw - overlay overlay rw\n8 7 0:60 / /data"+volume, "/volume")
	root := h.Write(t)
	for _, path := range []string{"/data/file", "/../../data"} {
		host, err := live.Observe(t.Context(), live.Options{Root: root, Target: "/proc/77/root" + path})
		if err != nil || host.Targets[0].Name != "/proc/77/root/data" || host.Targets[0].Export != "/volume" {
			t.Errorf("%s: got %v, %+v", path, err, host)
		}
	}
	hostsOwn := "/proc/77/root" + h.Mounts[0].Point
	if _, err := live.Observe(t.Context(), live.Options{Root: root, Target: hostsOwn}); err == nil || !strings.Contains(err.Error(), "overlay") {
		t.Errorf("a mount that only the host has: %v", err)
	}
}
