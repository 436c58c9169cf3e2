package kernel

import (
	"testing"

	"github.com/vishvananda/netlink/nl"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
)

// The attributes' numbers are those of linux/devlink.h.

func TestParseReporter(t *testing.T) {
	reporter := nl.NewRtAttr(114, nil)
	reporter.AddRtAttr(115, nl.ZeroTerminated("fw_fatal"))
	reporter.AddRtAttr(116, []byte{1})
	reporter.AddRtAttr(117, nl.Uint64Attr(3))
	reporter.AddRtAttr(118, nl.Uint64Attr(2))
	reply := append(nl.NewRtAttr(1, nl.ZeroTerminated("pci")).Serialize(), reporter.Serialize()...)
	if r := parseReporter("0000:3b:00.0", "fw_fatal", reply); !r.Failed || r.Errors != 3 || r.Recoveries != 2 {
		t.Errorf("got %+v", r)
	}
}

func TestPauseCounters(t *testing.T) {
	for name, want := range map[string]bool{
		"rx_pause_ctrl_phy": true, "tx_prio3_pause": true, "rx_pause_prio_3": true, "rx_pause_frames": true,
		"tx_pfc_ena_frames_pri3": true, "rx_priority_3_xoff.nic": true,
		"rx_prio3_pause_duration": false, "tx_pause_storm_warning_events": false, "rx_packets": false,
	} {
		if counters.IsPause(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
