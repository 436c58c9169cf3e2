// Package counters knows what the drivers' port counters signal.
package counters

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Signal is what a rising counter points to.
type Signal int

// The signals.
const (
	Loss             Signal = iota // packets lost, reordered or sent again
	RetriesExhausted               // a transfer was given up: completion status 12
	NoReceivePosted
	Damage // bits or packets damaged on the link
	LinkDowned
	Discards
	Partition
	Congestion // flow or congestion control at work, which is no fault
	BadRequest // a bad key, range or length
	LocalFault
)

// names lists the port's standard counters, then those of mlx5, mlx4, rxe, bnxt_re, irdma and iw_cxgb4.
var names = map[Signal][]string{
	Loss:             slices.Concat(gapsInbound, gapsOutbound, repeatedByPeer, timers),
	RetriesExhausted: {"req_transport_retries_exceeded", "sq_num_tree", "retry_exceeded_err", "max_retry_exceeded"},
	NoReceivePosted: {
		"out_of_buffer", "rnr_nak_retry_err", "req_rnr_retries_exceeded", "rq_num_rnr", "sq_num_rnr", "sq_num_rree",
		"send_rnr_err", "rcvd_rnr_err", "retry_rnr_exceeded_err", "rnr_naks_rcvd", "rx_out_of_buffer",
	},
	Damage: {
		"symbol_error", "port_rcv_errors", "local_link_integrity_errors", "link_error_recovery",
		"port_rcv_remote_physical_errors",
		"rx_icrc_encapsulated", CRCErrors, "ip4InTruncatedPkts", "ip6InTruncatedPkts",
		"tcpInProtoErrors", "InProtoErrors",
	},
	LinkDowned: {"link_downed"},
	Discards:   {"port_xmit_discards", "excessive_buffer_overrun_errors"},
	Partition:  {"port_xmit_constraint_errors", "port_rcv_constraint_errors"},
	Congestion: {
		"port_xmit_wait", "np_ecn_marked_roce_packets", "np_cnp_sent", "rp_cnp_handled", "rp_cnp_ignored",
		"rx_ecn_marked_pkts", "tx_cnp_pkts", "rx_cnp_pkts", "RxECNMrkd", "cnpSent", "cnpHandled", "cnpIgnored",
	},
	BadRequest: {
		"req_remote_access_errors", "resp_remote_access_errors", "resp_local_length_error",
		"req_remote_invalid_request",
		"rq_num_rae", "sq_num_rae", "rq_num_rire", "sq_num_rire", "rq_num_lle",
		"remote_access_err", "res_rx_invalid_rkey", "res_rx_range_err", "res_exceeds_wqe", "remote_invalid_req_err",
	},
	LocalFault: {
		"send_err", "unrecoverable_err", "res_tx_pci_err", "res_rx_pci_err", "ip4OutNoRoutes", "ip6OutNoRoutes",
		"rxVlanErrors",
	},
}

// widths gives the bits of the counters that stop at their maximum.
var widths = map[string]uint{
	"symbol_error": 16, "port_rcv_errors": 16, "local_link_integrity_errors": 4, "link_error_recovery": 8,
	"link_downed": 8, "port_rcv_remote_physical_errors": 16, "port_rcv_switch_relay_errors": 16, "port_xmit_discards": 16,
	"excessive_buffer_overrun_errors": 4, "port_xmit_constraint_errors": 8, "port_rcv_constraint_errors": 8,
	"VL15_dropped": 16, "port_xmit_wait": 32,
}

// Of returns the counters in c that are above zero and give one of the signals.
func Of(c facts.Counters, signals ...Signal) facts.Counters { return pick(c, namesOf(signals)) }

func pick(c facts.Counters, names []string) facts.Counters {
	chosen := facts.Counters{}
	for _, name := range names {
		if c[name] > 0 {
			chosen[name] = c[name]
		}
	}
	return chosen
}

// Troubles returns the counters in c that are above zero and give any signal.
func Troubles(c facts.Counters) facts.Counters {
	return Of(c, slices.Collect(maps.Keys(names))...)
}

// Sum adds the counters up.
func Sum(c facts.Counters) (sum uint64) {
	for _, value := range c {
		sum += value
	}
	return sum
}

// Saturated reports whether a counter stands at its maximum, so that it can show no more errors.
func Saturated(name string, value uint64) bool {
	bits, narrow := widths[name]
	return narrow && value == 1<<bits-1
}

// DescribeChanges writes "out_of_sequence +51, symbol_error +2".
func DescribeChanges(changes facts.Counters) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		parts = append(parts, fmt.Sprintf("%s +%d", name, changes[name]))
	}
	return strings.Join(parts, ", ")
}
