package render

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
)

// mostLabelled bounds the exports, and the targets, that have series of their own. The rest are called other.
const (
	mostLabelled = 32
	other        = "other"
)

type metric struct {
	name, help string
	// perUnit is how many of the kernel's units make one of the metric's.
	perUnit float64
}

// mountMetrics are by the names in Mount.Counters, and operationMetrics by what follows an operation's name there.
var (
	mountMetrics = map[string]metric{
		"server_read_bytes":  {"read_bytes_total", "Data that was read from the server.", 1},
		"server_write_bytes": {"written_bytes_total", "Data that was written to the server.", 1},
	}
	operationMetrics = map[string]metric{
		"ops": {"operation_calls_total", "Calls that have ended.", 1},
		"errors": {
			"operation_errors_total", "Calls that ended with an error, such as a name that does not exist.", 1,
		},
		"timeouts":       {"operation_timeouts_total", "Major timeouts of calls.", 1},
		"bytes_sent":     {"operation_sent_bytes_total", "Bytes in calls.", 1},
		"bytes_received": {"operation_received_bytes_total", "Bytes in replies.", 1},
		"queue_ms": {
			"operation_queue_seconds_total", "Time that ended calls waited on this host to be sent.", 1000,
		},
		"rtt_ms": {
			"operation_round_trip_seconds_total", "Time from the sending of calls to their replies.", 1000,
		},
	}
	serverMetrics = map[string]metric{
		"rpc_calls":     {"server_calls_total", "Calls that nfsd has received.", 1},
		"read_bytes":    {"server_read_bytes_total", "Data that nfsd has read for its clients.", 1},
		"written_bytes": {"server_written_bytes_total", "Data that nfsd has written for its clients.", 1},
	}
)

// export labels the file systems that are summed. A mount point would not do: a kubelet makes one for each pod.
type export struct{ server, path string }

// fileSystem is all the mounts that share their counters. It keeps its label while any of them is left.
type fileSystem struct {
	export   export
	counters facts.Counters
}

// exportTotals sums up a host's file systems so that no sum falls when one of them is unmounted.
type exportTotals struct {
	// fileSystems are by device number.
	fileSystems map[string]fileSystem
	sums        map[export]facts.Counters
}

func (t *exportTotals) update(host *facts.Host) {
	present, sums := map[string]fileSystem{}, map[export]facts.Counters{}
	for _, known := range t.fileSystems {
		sums[known.export] = t.sums[known.export]
	}
	for i := range host.Targets {
		m := host.Targets[i].Mount
		if m == nil || m.Counters == nil || present[m.DeviceNumber].counters != nil {
			continue
		}
		earlier, known := t.fileSystems[m.DeviceNumber]
		label := export{m.Server, m.Export}
		switch {
		case known && (earlier.export.server == m.Server || earlier.export.server == other):
			label = earlier.export
		case sums[label] == nil && len(sums) >= mostLabelled:
			label, earlier.counters = export{other, other}, nil
		default:
			earlier.counters = nil
		}
		if sums[label] == nil {
			sums[label] = facts.Counters{}
		}
		for name, value := range m.Counters {
			if before := earlier.counters[name]; value >= before { // Less means that it was mounted anew.
				value -= before
			}
			sums[label][name] += value
		}
		present[m.DeviceNumber] = fileSystem{label, m.Counters}
	}
	t.fileSystems, t.sums = present, map[export]facts.Counters{}
	for _, fs := range present {
		t.sums[fs.export] = sums[fs.export]
	}
}

func (t *exportTotals) addTo(m metrics) {
	for e, sums := range t.sums {
		for name, value := range sums {
			l, kind := labels{"server": e.server, "export": e.path}, mountMetrics[name]
			if operation, figure, found := strings.Cut(name, "."); found {
				l["operation"], kind = operation, operationMetrics[figure]
			}
			if kind.name != "" {
				m.add(kind.name, kind.help, float64(value)/kind.perUnit, l)
			}
		}
	}
}

// addPorts sums the errors by their kind, which is the same for every maker's adapters.
func addPorts(m metrics, host *facts.Host) {
	for _, device := range host.Devices {
		for _, port := range device.Ports {
			add := func(name, help string, value uint64, label, text string) {
				m.add(name, help, float64(value),
					labels{"device": device.Name, "port": strconv.Itoa(port.Number), label: text})
			}
			for kind, signal := range counters.ErrorKinds {
				if counters.Includes(port.Counters, signal) {
					sum := counters.Sum(counters.Of(port.Counters, signal))
					add("port_errors_total", "The sum of a port's error counters of one kind.", sum, "kind", kind)
				}
			}
			for name, value := range port.Counters {
				if counters.IsPause(name) {
					add("port_pause_frames_total", "Pause frames, by the driver's counter.", value, "counter", name)
				}
			}
		}
	}
}

func addServer(m metrics, host *facts.Host) {
	if host.Server == nil {
		return
	}
	for name, kind := range serverMetrics {
		if value, seen := host.Server.Counters[name]; seen {
			m.add(kind.name, kind.help, float64(value), nil)
		}
	}
	if load := host.Load.Server; load != nil && len(load.Looks) > 0 {
		const help = "The nfsd threads that were not idle at the last look."
		look := load.Looks[len(load.Looks)-1]
		m.add("server_busy_threads", help, float64(look.Running), labels{"state": "running"})
		m.add("server_busy_threads", help, float64(look.Blocked), labels{"state": "blocked"})
	}
}

// targetLabels has the label of each target, if there are too many for each to have its own.
type targetLabels map[string]string

// labelTargets lets the first mount of a file system stand for the others.
func labelTargets(r *diagnosis.Report) targetLabels {
	if len(r.Facts) != 1 || len(r.Facts[0].Targets) <= mostLabelled {
		return nil
	}
	all, firsts := targetLabels{}, map[string]string{}
	for _, target := range r.Facts[0].Targets {
		key := target.Name
		if target.Mount != nil {
			key = cmp.Or(target.Mount.DeviceNumber, key)
		}
		if firsts[key] == "" && len(firsts) < mostLabelled {
			firsts[key] = target.Name
		}
		all[target.Name] = cmp.Or(firsts[key], other)
	}
	return all
}

func (l targetLabels) of(target string) string { return cmp.Or(l[target], target) }
