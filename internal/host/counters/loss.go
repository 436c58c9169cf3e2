package counters

import (
	"maps"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// The counters of Loss, by what they prove. Each list runs through mlx5, mlx4, rxe, bnxt_re, irdma and iw_cxgb4.
var (
	// gapsInbound rise when a packet to this port is missing, or the port drops it.
	gapsInbound = []string{
		"out_of_sequence", "implied_nak_seq_err", "rq_num_oos", "out_of_seq_request",
		"oos_drop_count", "missing_resp", "rx_roce_discards", "ip4InDiscards", "ip6InDiscards",
	}
	// gapsOutbound rise when the peer says that it missed a packet of ours, or the port drops one.
	gapsOutbound = []string{
		"packet_seq_err", "sq_num_oos", "rcvd_seq_err", "seq_err_naks_rcvd", "tx_roce_discards",
		"tcpRetransSegs", "RetransSegs", "ip4RetransSegs", "ip6RetransSegs",
	}
	// repeatedByPeer rise when our answer did not reach the peer in time: it was lost, or only late. An NFS server
	// fetches the data of a WRITE, so this is all that a client sees of their loss.
	repeatedByPeer = []string{"duplicate_request", "rq_num_dup", "dup_req"}
	// timers rise when an acknowledgement is missing or late, as a busy peer's is.
	timers = []string{
		"local_ack_timeout_err", "roce_adp_retrans", "roce_adp_retrans_to", "sq_num_to", "completer_retry_err",
		"to_retransmits",
	}
)

// packets count what an RDMA port moved. No port has two pairs that count the same packets.
var packets = []string{
	"port_rcv_packets", "port_xmit_packets", "rcvd_pkts", "sent_pkts", "rx_pkts", "tx_pkts",
	"ip4InPkts", "ip4OutPkts", "ip6InPkts", "ip6OutPkts", "ip4InSegs", "ip4OutSegs", "ip6InSegs", "ip6OutSegs",
}

// Inbound returns the counters that show packets missing on their way to the port.
func Inbound(c facts.Counters) facts.Counters {
	return pick(c, slices.Concat(gapsInbound, ethernetNames[Loss]))
}

// Outbound returns the counters that show packets missing on their way from the port.
func Outbound(c facts.Counters) facts.Counters { return pick(c, gapsOutbound) }

// Missing returns the counters of Loss that rise only when a packet did not arrive.
func Missing(c facts.Counters) facts.Counters {
	missing := Inbound(c)
	maps.Copy(missing, Outbound(c))
	return missing
}

// Repeated returns the counters that show the peer to have missed our packets, or to have got them late.
func Repeated(c facts.Counters) facts.Counters { return pick(c, repeatedByPeer) }

// Packets returns how many packets the port moved in both directions, and 0 if it does not count them.
func Packets(c facts.Counters) uint64 { return Sum(pick(c, packets)) }

// OfTransfers returns what a test keeps of a port's changes: the troubles, and the packets to weigh them by.
func OfTransfers(changes facts.Counters) facts.Counters {
	kept := Troubles(changes)
	maps.Copy(kept, pick(changes, packets))
	return kept
}
