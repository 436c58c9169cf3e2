package counters

import "github.com/nfsrdma-doctor/nfsrdma-doctor/facts"

// timers are the counters of Loss that also rise when an acknowledgement is merely late, as a busy peer's is.
var timers = []string{
	"duplicate_request", "local_ack_timeout_err", "roce_adp_retrans", "rq_num_dup", "sq_num_to", "completer_retry_err",
	"dup_req", "to_retransmits",
}

// Missing returns the counters of Loss that rise only when a packet did not arrive.
func Missing(c facts.Counters) facts.Counters {
	missing := Of(c, Loss)
	for _, name := range timers {
		delete(missing, name)
	}
	return missing
}
