package top

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/mounts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/speedcheck"
)

// Meter makes samples of one host. Its zero value has seen none.
type Meter struct {
	last   facts.Moment
	errors map[portID]facts.Counters
}

type portID struct {
	device string
	number int
}

// Add takes the report on the next sample of a watch.
func (m *Meter) Add(report *diagnosis.Report) *Sample {
	host := report.Facts[0]
	var span time.Duration
	if since, known := host.Run.Started.Sub(m.last); known {
		span = max(since, 0)
	}
	m.last = host.Run.Started
	s := &Sample{Time: report.Time, Host: report.Host, Seconds: span.Seconds(), Verdict: report.Verdict}
	if host.Run.Stalled != "" {
		m.last = facts.Moment{} // The next sample is a new worker's first.
	}
	s.Mounts, s.Ports, s.Programs = mountsOf(host, span), m.portsOf(host, span), programsOf(host)
	s.SomeProgramsUnseen = host.Processes != nil && host.Processes.Partial
	s.Server = serverOf(host)
	return s
}

func perSecond(count uint64, span time.Duration) float64 {
	if span <= 0 {
		return 0
	}
	return float64(count) / span.Seconds()
}

func mountsOf(host *facts.Host, span time.Duration) []Mount {
	all, indexOf := []Mount{}, map[string]int{}
	for t := range host.Targets {
		target := &host.Targets[t]
		m := target.Mount
		if m == nil {
			continue
		}
		if i, listed := indexOf[m.DeviceNumber]; listed {
			all[i].OtherMountPoints = append(all[i].OtherMountPoints, m.MountPoint)
			continue
		}
		indexOf[m.DeviceNumber] = len(all)
		row := mountOf(m, span)
		row.OtherMountPoints = slices.Clone(target.SameMounts)
		row.Speed, row.Slow = speedcheck.Verdict(host, m, span)
		all = append(all, row)
	}
	slices.SortStableFunc(all, func(a, b Mount) int {
		return cmp.Or(
			cmp.Compare(b.StalledSeconds, a.StalledSeconds),
			cmp.Compare(b.Read+b.Write, a.Read+a.Write),
			cmp.Compare(b.PerSecond, a.PerSecond))
	})
	return all
}

func mountOf(m *facts.Mount, span time.Duration) Mount {
	risen := m.CounterChanges
	row := Mount{
		MountPoint: m.MountPoint, Server: m.Server, Export: m.Export, Protocol: m.Protocol,
		Throughput: Throughput{
			perSecond(risen["server_read_bytes"], span), perSecond(risen["server_write_bytes"], span),
		},
		Operations: []Operation{}, Connections: []Connection{},
	}
	if m.Stall != nil {
		row.StalledSeconds = m.Stall.Watched.Seconds()
	}
	for _, load := range nfstext.Calls(risen, span) {
		calls := Calls{load.PerSecond, load.Queue.Seconds(), load.RoundTrip.Seconds()}
		row.Operations = append(row.Operations, Operation{
			Name: load.Operation, Calls: calls, BytesPerSecond: load.Bytes * load.PerSecond,
			Errors: risen[load.Operation+".errors"],
		})
		row.add(calls)
	}
	for i := range m.Transports {
		row.Connections = append(row.Connections, connectionOf(m, &m.Transports[i], span))
	}
	return row
}

// add weighs the means by the number of calls.
func (c *Calls) add(more Calls) {
	c.PerSecond += more.PerSecond
	if c.PerSecond > 0 {
		share := more.PerSecond / c.PerSecond
		c.QueueSeconds += (more.QueueSeconds - c.QueueSeconds) * share
		c.RoundTripSeconds += (more.RoundTripSeconds - c.RoundTripSeconds) * share
	}
}

func connectionOf(m *facts.Mount, t *facts.Transport, span time.Duration) Connection {
	c := Connection{
		CallsPerSecond:   perSecond(t.CounterChanges["sends"], span),
		RepliesPerSecond: perSecond(t.CounterChanges["recvs"], span),
		Connects:         t.Counters["connect_count"],
	}
	if len(m.Transports) == 1 {
		c.Peer = m.Address
	}
	if t.State == nil {
		return c
	}
	c.Peer, c.Waiting, c.Credits, c.State = t.State.Peer, new(t.State.Calls), new(t.State.Credits), "closed"
	for _, flag := range []string{"CONNECTING", "CONNECTED", "OFFLINE"} {
		if slices.Contains(t.State.Flags, flag) {
			c.State = strings.ToLower(flag)
		}
	}
	return c
}

// portsOf takes the ports whose counters are read, which are those in use.
func (m *Meter) portsOf(host *facts.Host, span time.Duration) []Port {
	if m.errors == nil {
		m.errors = map[portID]facts.Counters{}
	}
	ports := []Port{}
	for _, device := range host.Devices {
		for i := range device.Ports {
			port := &device.Ports[i]
			if port.Counters == nil && host.PathThrough(device.Name, port.Number) == nil {
				continue
			}
			id, total := portID{device.Name, port.Number}, facts.Counters{}
			row := Port{
				Device: id.device, Number: id.number, State: string(port.State),
				Errors: counters.Errors(port.CounterChanges), ErrorsSinceStart: total,
			}
			maps.Copy(total, m.errors[id])
			for name, rise := range row.Errors {
				total[name] += rise
			}
			m.errors[id] = total
			if slices.ContainsFunc(slices.Collect(maps.Keys(port.Counters)), counters.IsPause) {
				row.PausesPerSecond = new(perSecond(counters.Sum(counters.Pauses(port.CounterChanges)), span))
			}
			ports = append(ports, row)
		}
	}
	slices.SortStableFunc(ports, func(a, b Port) int { return a.health() - b.health() })
	return ports
}

// health is lowest for the port that most needs a look.
func (p *Port) health() int {
	switch {
	case p.State != string(facts.PortActive):
		return 0
	case len(p.Errors) > 0:
		return 1
	case len(p.ErrorsSinceStart) > 0:
		return 2
	}
	return 3
}

func programsOf(host *facts.Host) []Program {
	all := []Program{}
	for _, p := range mounts.Programs(host, mounts.TargetMounts(host)...) {
		row := Program{
			Process: p.Process, Throughput: Throughput{p.ReadRate, p.WriteRate}, WaitsIn: p.WaitsIn(),
			BlockedSeconds: p.BlockedFor().Seconds(), owner: p.Owner(), killFrees: p.KillFrees(),
		}
		if p.Wait != nil {
			row.Function, row.Kill = p.Wait.Source.Text, p.Wait.Kill
		}
		all = append(all, row)
	}
	return all
}
