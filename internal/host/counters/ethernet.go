package counters

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// CRCErrors is the count of damaged frames that every Ethernet driver keeps in sysfs.
const CRCErrors = "rx_crc_errors"

// PauseStorms counts the times that an mlx5 port paused its link for so long that it gave up pausing.
const PauseStorms = "tx_pause_storm_error_events"

// ethernetNames lists what ethtool -S shows of the physical port with mlx5, bnxt_en and ice. It leaves out the
// errors that FEC corrected, which lose nothing, and the drops of the IP stack's rings, which RDMA does not use.
var ethernetNames = map[Signal][]string{
	Damage: {
		"rx_crc_errors_phy", "rx_symbol_err_phy", "rx_pcs_symbol_err_phy",
		"rx_fcs_err_frames", "rx_pcs_symbol_err", "rx_fec_uncorrectable_blocks",
		"rx_crc_errors.nic", "illegal_bytes.nic",
	},
	LinkDowned: {"link_down_events_phy", "link_down_events"},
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

var pauseName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`^[rt]x_(pause_ctrl_phy|(prio\d|global)_pause|pause(_prio_\d|_frames)?|pfc_ena_frames_pri\d)$|xoff`)
})

// IsPause reports whether a statistic of mlx5, mlx4, bnxt_en or ice counts pause frames, and not their duration.
func IsPause(name string) bool { return pauseName().MatchString(name) }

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
