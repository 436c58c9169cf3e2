package nfstext

import (
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// transportFields names the numbers of an "xprt:" line, in the order of the kernel's print_stats
// functions. Kernels only ever append fields.
var transportFields = map[string][]string{
	"rdma": {
		"port", "bind_count", "connect_count", "connect_time", "idle_time", "sends", "recvs", "bad_xids", "req_u", "bklog_u",
		"read_chunk_count", "write_chunk_count", "reply_chunk_count", "total_rdma_request", "total_rdma_reply",
		"pullup_copy_count", "fixup_copy_count", "hardway_register_count", "failed_marshal_count", "bad_reply_count",
		"nomsg_call_count", "mrs_recycled", "mrs_orphaned", "mrs_allocated", "local_inv_needed", "empty_sendctx_q",
		"reply_waits_for_send",
	},
	"tcp": {
		"port", "bind_count", "connect_count", "connect_time", "idle_time", "sends", "recvs", "bad_xids", "req_u", "bklog_u",
		"max_slots", "sending_u", "pending_u",
	},
	"udp": {
		"port", "bind_count", "sends", "recvs", "bad_xids", "req_u", "bklog_u", "max_slots", "sending_u", "pending_u",
	},
}

// The places of the short reads and writes in the "events:" line, and of the totals in "bytes:".
const (
	eventShortRead, eventShortWrite   = 22, 23
	bytesDirectRead, bytesDirectWrite = 2, 3
	bytesServerRead, bytesServerWrite = 4, 5
)

// These limits are far above what a kernel prints, and bound the memory that damaged text takes.
const maxTransports, maxCounters = 256, 1024

func count(m *facts.Mount, name string, value uint64) {
	if m.Counters == nil {
		m.Counters = facts.Counters{}
	}
	m.Counters[name] = value
}

// StatsHeader reads "device SOURCE mounted on PATH with fstype TYPE", which starts an entry of
// mountstats. The mount is nil if the entry is not NFS.
func StatsHeader(seen facts.Source) (m *facts.Mount, isHeader bool) {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(seen.Text), "no "), "device ")
	if !ok {
		return nil, false
	}
	source, rest, _ := strings.Cut(rest, "mounted on ")
	mountPoint, rest, ok := strings.Cut(rest, " with fstype ")
	if fsType, _, _ := strings.Cut(rest, " "); !ok || !IsNFS(fsType) {
		return nil, ok
	}
	mount := NewMount(strings.TrimSpace(source), mountPoint, seen)
	return &mount, true
}

// StatsLine adds a line of a mountstats entry to its mount, and reports whether it is such a line.
// A damaged line costs only the numbers from the damage on.
func StatsLine(m *facts.Mount, line string, seen facts.Source) bool {
	label, rest, _ := strings.Cut(line, ":")
	switch label {
	case "opts":
		if m.Options == nil {
			list, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			SetOptions(m, Options(list))
			m.Source = seen
		}
	case "age":
		if n := numbers(rest); len(n) == 1 {
			m.Age = &n[0]
		}
	case "events":
		if n := numbers(rest); len(n) > eventShortWrite {
			count(m, "short_reads", n[eventShortRead])
			count(m, "short_writes", n[eventShortWrite])
		}
	case "bytes":
		if n := numbers(rest); len(n) > bytesServerWrite {
			count(m, "direct_read_bytes", n[bytesDirectRead])
			count(m, "direct_write_bytes", n[bytesDirectWrite])
			count(m, "server_read_bytes", n[bytesServerRead])
			count(m, "server_write_bytes", n[bytesServerWrite])
		}
	case "xprt":
		return transportLine(m, strings.TrimSpace(rest), seen)
	case "nfsv4":
		_, expired, _ := strings.Cut(rest, "lease_expired=")
		expired, _, _ = strings.Cut(expired, ",")
		m.LeaseExpired, _ = strconv.ParseUint(strings.TrimSpace(expired), 10, 64) // Old kernels print none.
		if layout := Options(rest)["pnfs"]; strings.HasPrefix(layout, "LAYOUT_") {
			m.Layout = layout
		}
	case "impl_id":
		m.Maker = makerOfLine(rest)
	case "caps", "sec", "fsc", "RPC iostats version", "per-op statistics":
	default:
		return operationLine(m, label, rest)
	}
	return true
}

// makerOfLine reads "name='...',domain='...',date='...'". A line that is cut short proves no unknown maker.
func makerOfLine(text string) facts.Maker {
	_, text, _ = strings.Cut(text, "name='")
	name, rest, _ := strings.Cut(text, "',domain='")
	domain, _, whole := strings.Cut(rest, "'")
	if maker := facts.MakerNamed(domain, name); whole || maker != facts.OtherMaker {
		return maker
	}
	return ""
}

// transportLine names the numbers of an "xprt:" line, and drops those past the known ones.
func transportLine(m *facts.Mount, rest string, seen facts.Source) bool {
	protocol, rest, _ := strings.Cut(rest, " ")
	names, values := transportFields[protocol], numbers(rest)
	if names == nil || len(values) == 0 || len(m.Transports) == maxTransports {
		return false
	}
	counters := make(facts.Counters, len(names))
	for i := range min(len(names), len(values)) {
		counters[names[i]] = values[i]
	}
	m.Transports = append(m.Transports, facts.Transport{Protocol: protocol, Counters: counters, Source: seen})
	if m.Protocol == "" {
		m.Protocol = protocol
	}
	return true
}

// operationLine keeps an operation that was used. READ and WRITE are always kept, so that their first use
// shows as a change.
func operationLine(m *facts.Mount, name, rest string) bool {
	foreign := func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' }
	if name == "" || len(m.Counters) > maxCounters || strings.ContainsFunc(name, foreign) {
		return false
	}
	alwaysKept := name == "READ" || name == "WRITE"
	if !alwaysKept && strings.HasPrefix(rest, " 0 0 0 0") { // Most lines end here, unparsed.
		return true
	}
	n := numbers(rest)
	if len(n) < 8 {
		return false
	}
	if !alwaysKept && n[0] == 0 {
		return true
	}
	n = append(n, 0) // Kernels before 5.3 count no errors.
	count(m, name+".ops", n[0])
	count(m, name+".transmissions", n[1])
	count(m, name+".timeouts", n[2])
	count(m, name+".bytes_sent", n[3])
	count(m, name+".bytes_received", n[4])
	count(m, name+".queue_ms", n[5])
	count(m, name+".rtt_ms", n[6])
	count(m, name+".execute_ms", n[7])
	count(m, name+".errors", n[8])
	return true
}

// numbers returns the numbers at the start of s.
func numbers(s string) []uint64 {
	values := make([]uint64, 0, 9)
	for field := range strings.FieldsSeq(s) {
		n, err := strconv.ParseUint(field, 10, 64)
		if err != nil {
			break
		}
		values = append(values, n)
	}
	return values
}
