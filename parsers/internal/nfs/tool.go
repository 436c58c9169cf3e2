package nfs

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// toolCounters gives the kernel's names for the lines of "mountstats --xprt".
var toolCounters = map[string]string{
	"Source port": "port", "Connect count": "connect_count", "Idle time": "idle_time",
	"RPC requests": "sends", "RPC replies": "recvs", "XIDs not found": "bad_xids",
	"Read segments": "read_chunk_count", "Write segments": "write_chunk_count", "Reply segments": "reply_chunk_count",
	"Registered": "total_rdma_request", "RDMA received": "total_rdma_reply",
	"Total pull-up": "pullup_copy_count", "Total fix-up": "fixup_copy_count", "Hardway allocations": "hardway_register_count",
	"Failed marshals": "failed_marshal_count", "Bad replies": "bad_reply_count", "RDMA_NOMSG calls": "nomsg_call_count",
	"Allocated MRs": "mrs_allocated", "Recovered MRs": "mrs_recycled", "Orphaned MRs": "mrs_orphaned",
	"Local Invalidates needed": "local_inv_needed", "Empty sendctx queue count": "empty_sendctx_q",
}

// toolLine reads a line of nfs-utils' mountstats program. Of several connections it shows the last.
func toolLine(m *facts.Mount, l *parse.Line) bool {
	label, value, _ := strings.Cut(l.Text, ": ")
	switch label {
	case "NFS mount age":
		m.Age = toolAge(value)
		return true
	case "Transport protocol":
		m.Transports = []facts.Transport{{Protocol: value, Counters: facts.Counters{}, Source: l.Source()}}
		if m.Protocol == "" {
			m.Protocol = value
		}
		return true
	}
	if len(m.Transports) != 1 {
		return false
	}
	number, _, _ := strings.Cut(value, " ")
	n, err := strconv.ParseUint(number, 10, 64)
	if name := toolCounters[label]; err == nil && name != "" {
		t := &m.Transports[0]
		if t.Counters[name] = n; name == "connect_count" ||
			n > 0 && (name == "failed_marshal_count" || name == "bad_reply_count") {
			t.Source = parse.Quote(t.Source.Name, t.Source.Line, t.Source.Text+"; "+l.Text)
		}
	}
	return err == nil
}

// toolAge reads Python's "3 days, 4:05:06".
func toolAge(text string) *uint64 {
	var days, hours, minutes, seconds uint64
	if before, clock, long := strings.Cut(text, ", "); long {
		count, _, _ := strings.Cut(before, " ")
		days, _ = strconv.ParseUint(count, 10, 32)
		text = clock
	}
	if _, err := fmt.Sscanf(text, "%d:%d:%d", &hours, &minutes, &seconds); err != nil {
		return nil
	}
	return new(((days*24+hours)*60+minutes)*60 + seconds)
}
