package mounts

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

func TestDataThatMayBypassTheMountsConnection(t *testing.T) {
	for name, c := range map[string]struct{ protocol, layout, reads, want string }{
		"no pNFS":           {"rdma", "not configured", "9000", "ok"},
		"no layout is used": {"rdma", "LAYOUT_FLEX_FILES", "400", "ok"},
		"data servers":      {"rdma", "LAYOUT_FLEX_FILES", "9000", "ok; pNFS (LAYOUT_FLEX_FILES)"},
		"metadata over TCP": {"tcp", "LAYOUT_NFSV4_1_FILES", "9000", "warning nfs.tcp-mount; pNFS"},
	} {
		m := facts.Mount{MountPoint: "/mnt/a", Requested: map[string]string{"rdma": ""}}
		for _, line := range []string{
			"opts: vers=4.2,proto=" + c.protocol,
			"nfsv4: bm0=0xfdffafff,sessions,pnfs=" + c.layout + ",lease_time=90",
			"xprt: " + c.protocol + " 0 0 1 0 2 500 500 0 500 0",
			"READ:" + strings.Repeat(" "+c.reads, 2) + " 0 9 9 1 2 3 0",
		} {
			nfstext.StatsLine(&m, line, facts.Source{})
		}
		wantVerdict(t, name, c.want, &facts.Host{Mounts: []facts.Mount{m}})
	}
}

func TestThePortThatTheKernelLeavesOut(t *testing.T) {
	for options, want := range map[string]int{
		"vers=4.2,namlen=255,proto=rdma,timeo=600":            2049,
		"vers=4.2,namlen=255,proto=rdma,port=20050,timeo=600": 20050,
		"vers=3,namlen=255,proto=rdma,timeo=600":              20049,
		"vers=4.2,proto=rdma,timeo=600":                       20049,
	} {
		var m facts.Mount
		nfstext.SetOptions(&m, nfstext.Options(options))
		if got := nfstext.RDMAPortOf(&m); got != want {
			t.Errorf("%s: got %d, want %d", options, got, want)
		}
	}
}
