package ibwalk

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/umad"
)

// watchCounters reads the counters of each port on the ways twice. After a silence it asks no further port, but
// it does read the earlier ones again: they may have counted the lost query.
func (w *walker) watchCounters(ctx context.Context) error {
	var read []end
	for _, e := range w.reachableEnds() {
		if err := w.readCounters(ctx, e); err != nil {
			return err
		}
		if e.ports[e.port].CountersUnread == facts.WaySilent {
			break
		}
		if e.ports[e.port].Counters != nil {
			read = append(read, e)
		}
	}
	if read == nil {
		return nil
	}
	w.publish()
	began := time.Now()
	w.Wait()
	w.walk.Interval = time.Since(began)
	for _, e := range read {
		if err := w.readCounters(ctx, e); err != nil || e.ports[e.port].CountersUnread == facts.WaySilent {
			return err
		}
	}
	return nil
}

// reachableEnds lists the ports from near to far. Counters are asked for by LID, which takes active links.
func (w *walker) reachableEnds() (ends []end) {
	for _, s := range slices.Concat(w.out.steps, w.back.steps) {
		for _, e := range []end{{s.node, s.in}, {s.node, s.out}} {
			port := e.ports[e.port]
			switch {
			case port == nil || slices.Contains(ends, e):
			case port.State != facts.PortActive || e.hop.LID == 0:
				return ends
			default:
				ends = append(ends, e)
			}
		}
	}
	return ends
}

// readCounters notes a silence or a refusal in the port, and returns any other error.
func (w *walker) readCounters(ctx context.Context, e end) error {
	const portSelectAt = dataAt + 1
	request := newGet(umad.ClassPerformance, portCounters, 0)
	request.LID, request.MAD[portSelectAt] = e.hop.LID, byte(e.port)
	port := e.ports[e.port]
	// The way to a switch's own LID need not be ours, so a loss says nothing of this hop.
	answer, err := w.get(ctx, request, new(int))
	if err != nil {
		if port.CountersUnread = endOf(err); port.CountersUnread == "" {
			return err
		}
		w.silenced = w.silenced || port.CountersUnread == facts.WaySilent
		return nil
	}
	earlier := port.Counters
	port.Counters = decodeCounters(answer[dataAt:])
	if earlier == nil {
		return nil
	}
	port.CounterChanges = port.Counters.Since(earlier)
	for name, now := range port.Counters {
		if now < earlier[name] {
			port.Cleared = true
			port.CounterChanges[name] = now // all of it came after the reset
		}
	}
	for name, change := range port.CounterChanges {
		if change == 0 || name == packetsSent {
			delete(port.CounterChanges, name)
		}
	}
	port.CounterSource = facts.Source{
		Name: e.sourceName(portCounters,
			e.port), Text: cmp.Or(counters.DescribeChanges(port.CounterChanges), "no change"),
	}
	return nil
}

// packetsSent shows a reset of counters that were all 0. Like the others it stops at its maximum, and never wraps.
const packetsSent = "port_xmit_packets"

// decodeCounters uses the names that sysfs has for this host's own ports.
func decodeCounters(data []byte) facts.Counters {
	return facts.Counters{
		"symbol_error":                    uint64(word(data, 4)),
		"link_error_recovery":             uint64(data[6]),
		"link_downed":                     uint64(data[7]),
		"port_rcv_errors":                 uint64(word(data, 8)),
		"port_rcv_remote_physical_errors": uint64(word(data, 10)),
		"port_rcv_switch_relay_errors":    uint64(word(data, 12)),
		"port_xmit_discards":              uint64(word(data, 14)),
		"port_xmit_constraint_errors":     uint64(data[16]),
		"port_rcv_constraint_errors":      uint64(data[17]),
		"local_link_integrity_errors":     uint64(data[19] >> 4),
		"excessive_buffer_overrun_errors": uint64(data[19] & 0xF),
		"VL15_dropped":                    uint64(word(data, 22)),
		packetsSent:                       uint64(binary.BigEndian.Uint32(data[32:])),
		"port_xmit_wait":                  uint64(binary.BigEndian.Uint32(data[40:])),
	}
}
