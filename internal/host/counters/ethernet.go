package counters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// The counters that the kernel names alike for every Ethernet driver: two in sysfs, and those of ethtool --show-fec.
const (
	CRCErrors         = "rx_crc_errors"
	CarrierLosses     = "carrier_down_count"
	CorrectedBlocks   = "fec_corrected_blocks"
	UncorrectedBlocks = "fec_uncorrectable_blocks"
)

// PauseStorms counts the times that an mlx5 port paused its link for so long that it gave up pausing.
const PauseStorms = "tx_pause_storm_error_events"

// ethernetNames lists what ethtool -S shows of the physical port with mlx5, bnxt_en, ice and cxgb4. It leaves out
// the errors that FEC corrected, which lose nothing, and the drops of the IP stack's rings, which RDMA does not use.
var ethernetNames = map[Signal][]string{
	Damage: {
		"rx_crc_errors_phy", "rx_symbol_err_phy", "rx_pcs_symbol_err_phy",
		"rx_fcs_err_frames", "rx_pcs_symbol_err", "rx_fec_uncorrectable_blocks",
		"rx_crc_errors.nic", "illegal_bytes.nic",
		"rx_fcs_errors", "rx_symbol_errors",
		UncorrectedBlocks,
	},
	LinkDowned: {
		CarrierLosses, "link_down_events_phy", "link_down_events", "mac_local_faults.nic", "mac_remote_faults.nic",
	},
	Loss: slices.Concat([]string{"rx_discards_phy", "rx_dropped.nic"}, perPriority("rx_prio%d_discards"),
		perPriority("rx_prio%d_buf_discard"), perPriority("rx_prio%d_cong_discard"),
		perPriority("rx_discard_packets_cos%d")),
}

func perPriority(format string) []string {
	all := make([]string, 8)
	for priority := range all {
		all[priority] = fmt.Sprintf(format, priority)
	}
	return all
}

var pauseName = lazy.Regexp(
	`^[rt]x_(pause_ctrl_phy|(prio\d|global)_pause|pause(_prio_\d|_frames)?|pfc_ena_frames_pri\d|ppp\d_frames)$|xoff`)

// IsPause reports whether a statistic of mlx5, mlx4, bnxt_en, ice or cxgb4 counts pause frames.
func IsPause(name string) bool { return pauseName().MatchString(name) }

// Pauses returns the counts of pause frames in c that are above zero.
func Pauses(c facts.Counters) facts.Counters {
	pauses := facts.Counters{}
	for name, value := range c {
		if value > 0 && IsPause(name) {
			pauses[name] = value
		}
	}
	return pauses
}

// OfLink returns those of a driver's thousands of statistics that a live run keeps.
func OfLink(statistics facts.Counters) facts.Counters {
	kept := facts.Counters{}
	for name, value := range statistics {
		name = strings.TrimSpace(name) // cxgb4 pads its names
		if listed(ethernetNames, name) || IsPause(name) || otherLinkName().MatchString(name) {
			kept[name] = value
		}
	}
	return kept
}

var otherLinkName = lazy.Regexp(`^(tx_prio\d_bytes|[rt]x_(prio\d|global)_pause_duration|rx_corrected_bits_phy|` +
	PauseStorms + "|" + CorrectedBlocks + ")$")

// IsEthernet reports whether a statistic of ethtool -S says something of the link that RDMA uses.
func IsEthernet(name string) bool {
	return strings.HasSuffix(name, "_phy") || name == PauseStorms || listed(ethernetNames, name) || IsPause(name)
}

// IsRDMA reports whether an RDMA port has a counter of this name that gives a signal.
func IsRDMA(name string) bool { return name != CRCErrors && listed(names, name) }

// Includes reports whether a counter of one of the signals was read, whatever its value.
func Includes(c facts.Counters, signals ...Signal) bool {
	return slices.ContainsFunc(namesOf(signals), func(name string) bool {
		_, read := c[name]
		return read
	})
}

func namesOf(signals []Signal) (all []string) {
	for _, signal := range signals {
		all = append(append(all, names[signal]...), ethernetNames[signal]...)
	}
	return all
}

func listed(table map[Signal][]string, name string) bool {
	for _, list := range table {
		if slices.Contains(list, name) {
			return true
		}
	}
	return false
}
