package probecheck

import (
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
)

// connectEnd is how an RDMA connect ended, from the least progress to the most.
type connectEnd int

const (
	connectNotTried connectEnd = iota
	connectUnresolved
	connectSilent
	connectBroken
	connectRejected
	connectNoListener
	connectEstablished
)

func endOfConnect(connect facts.Attempt) connectEnd {
	if connect.Failure == nil {
		return connectEstablished
	}
	failure := connect.Failure.RDMA
	if failure == nil {
		return connectBroken
	}
	event := cmEventName(failure)
	switch {
	case failure.Stage == facts.StageResolveAddr, failure.Stage == facts.StageResolveRoute:
		return connectUnresolved
	case failure.TimedOut, event == "UNREACHABLE":
		return connectSilent
	case event != "REJECTED":
		return connectBroken
	case failure.EventStatus == -errnoRefused, codes.Reject(failure.EventStatus).Name == "INVALID_SERVICE_ID":
		return connectNoListener
	}
	return connectRejected
}

func cmEventName(failure *facts.RDMAFailure) string {
	if failure.Event == nil {
		return ""
	}
	return codes.CMEvent(*failure.Event).Name
}

// furthestConnect returns the connect that got furthest. It alone is judged, so that one fault has one finding.
func (p probed) furthestConnect() (end connectEnd, failure facts.RDMAFailure) {
	for _, connect := range p.Connects {
		if this := endOfConnect(connect); this > end {
			end = this
			if connect.Failure != nil && connect.Failure.RDMA != nil {
				failure = *connect.Failure.RDMA
			}
		}
	}
	return end, failure
}

// deadEnds are the faults of this host that keep any packet from the server.
var deadEnds = []string{"port.down", "port.no-subnet-manager", "port.pkey", "network.no-route", "adapter.firmware-failure"}

var nameUnresolved = diagnosis.Check{
	For: condition.NameUnresolved,
	Run: func(p *diagnosis.Pass) {
		if t := p.Target; t != nil && t.ResolveError != "" {
			p.Report(diagnosis.Sighting{
				Title:    fmt.Sprintf("The server's name %q does not resolve", t.Server),
				Evidence: []facts.Source{{Name: "resolver", Text: t.ResolveError}},
				Fix: []string{
					"Check the spelling, /etc/hosts and DNS:  getent ahosts " + diagnosis.Shell(t.Server),
					"Or give the address of the server's RDMA interface in place of the name",
				},
			})
		}
	},
}

var serverUnreachable = diagnosis.Check{
	For: condition.ServerUnreachable,
	Run: onProbe(func(p probed) {
		end, _ := p.furthestConnect()
		if p.hostAnswers() || end >= connectRejected {
			p.Clear("%s answers", p.server())
			return
		}
		if p.TCP.NFS == nil {
			return
		}
		f := diagnosis.Sighting{
			Title:    fmt.Sprintf("The server %s answers neither over RDMA nor over TCP", p.server()),
			Evidence: p.connectEvidence(),
			Fix: []string{
				"On the server's console, check that it is up, has a link and holds this address:  ip -br address",
				"See whether this host finds it on the wire:  ip neigh show " + diagnosis.Shell(p.server()),
				"Try from another client. If that works, check this host's switch port, VLAN and firewall",
			},
		}
		if end == connectNotTried {
			f.Title = fmt.Sprintf("The server %s does not answer over TCP; RDMA could not be tried", p.server())
			f.Confidence = diagnosis.Possible
		}
		p.fail(f)
	}),
}

var addressError = diagnosis.Check{
	For: condition.AddressUnresolved, Weight: diagnosis.Weight{Confidence: diagnosis.Likely},
	Run: onProbe(func(p probed) {
		end, failure := p.furthestConnect()
		if end != connectUnresolved {
			return
		}
		route := "See which interface leads there:  ip route get " + diagnosis.Shell(p.server())
		f := diagnosis.Sighting{
			Title:    fmt.Sprintf("RDMA cannot resolve the address %s", p.server()),
			Evidence: p.connectEvidence(),
			Fix:      []string{route, "See whether the server answers ARP there:  ip neigh show " + diagnosis.Shell(p.server())},
		}
		switch {
		case failure.Errno == errnoNoDevice || failure.EventStatus == -errnoNoDevice:
			f.Title = fmt.Sprintf("No RDMA device serves the route to %s", p.server())
			f.Fix = []string{route, "Compare with the interfaces that have an RDMA device, and use the server's address on that network:  rdma link"}
		case failure.Stage == facts.StageResolveRoute && p.fabric() == topology.InfiniBand:
			f.Title, f.Side = fmt.Sprintf("The subnet manager gives no path to %s", p.server()), diagnosis.Fabric
			f.Fix = []string{"Check that a subnet manager answers:  sminfo", "Check in its partitions.conf that both ports share a partition, one as a full member"}
		}
		p.fail(f)
	}),
}

// mountGetsReplies reports whether the target's RDMA mount was answered during the run, and no call on it hung.
func (p probed) mountGetsReplies() bool {
	mount, v := p.Target.Mount, p.Target.Verification
	if mount == nil || !mount.OverRDMA() || v == nil || v.Hang != nil || v.Overdue != nil {
		return false
	}
	return slices.ContainsFunc(mount.Transports, func(t facts.Transport) bool { return t.CounterChanges["recvs"] > 0 })
}

var connectUnanswered = diagnosis.Check{
	For: condition.NoAnswer,
	Run: onProbe(func(p probed) {
		if end, _ := p.furthestConnect(); end != connectSilent {
			return
		}
		f := diagnosis.Sighting{Title: fmt.Sprintf("RDMA connect requests to %s get no answer", p.listener()), Evidence: p.connectEvidence()}
		if p.hostAnswers() {
			f.Title += ", though the host is up"
		}
		const device = "On the server, check that the interface with this address has an ACTIVE RDMA port:  rdma link"
		const silence = "A server without a listener would reject the request. "
		switch fabric := p.fabric(); {
		case p.mountGetsReplies():
			f.Severity, f.Confidence, f.Side = diagnosis.Warning, diagnosis.Possible, diagnosis.Server
			f.Explanation = "The mount's own connection carries calls, so the path is open. The server is too busy to " +
				"accept a new connection in time, or its connection manager is stuck. The mount would hang if it had to reconnect."
			f.Fix = []string{
				"On the server, look at the load, and run this again when it is lower:  uptime",
				"On the server, check that queue pair 1 (type GSI) is in state RTS:  rdma resource show qp",
			}
		case fabric == topology.InfiniBand:
			f.Explanation = silence + "Silence means that management datagrams do not get through: the ports share no partition, " +
				"the subnet manager's routes are stale, or the server's adapter is stuck."
			f.Fix = []string{device, "Compare the partition keys of both hosts:  grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*", "Look for a break in the fabric:  iblinkinfo"}
		case fabric == topology.IWARP:
			f.Explanation = silence + fmt.Sprintf("iWARP runs over TCP, so silence means that a firewall drops port %d, "+
				"or that the server has no iWARP device behind this address.", p.rdmaPort())
			f.Fix = []string{device, fmt.Sprintf("Allow TCP port %d, and UDP port 3935 for the iWARP port mapper, in every firewall on the way", p.rdmaPort())}
		default:
			f.Fix = []string{
				"Allow UDP port 4791 in both directions, in the firewalls of both hosts and the switches' ACLs. On each host:  nft list ruleset",
				device,
				"If the port is ACTIVE, check that its queue pair 1 (type GSI) is in state RTS, or else reload the driver:  rdma resource show qp",
				"Check that both hosts use the same RoCE version:  grep . /sys/class/infiniband/*/ports/*/gid_attrs/types/* 2>/dev/null",
			}
		}
		p.fail(f)
	}),
}

var connectFailed = diagnosis.Check{
	For: condition.ConnectFailed,
	Run: onProbe(func(p probed) {
		end, failure := p.furthestConnect()
		f := diagnosis.Sighting{Evidence: p.connectEvidence()}
		switch end {
		case connectBroken:
			f.Title = fmt.Sprintf("RDMA connects to %s fail: %s", p.listener(), failure.Message)
		case connectRejected:
			reason := codes.Reject(failure.EventStatus)
			if failure.EventStatus < 0 {
				reason = codes.Errno(failure.EventStatus)
			}
			f.Title, f.Side = fmt.Sprintf("%s rejects RDMA connects with reason %s", p.listener(), reason), diagnosis.Server
			if reason.Cause != "" {
				f.Explanation, f.Confidence = "The fabric carried the request and the answer. This reason usually means that "+reason.Cause+".", diagnosis.Likely
			}
			f.Fix = []string{
				"On the server, see which address and device the listener is bound to:  rdma resource show cm_id",
				"On the server, read why the accept failed:  dmesg | tail",
				"Compare the GIDs, VLAN and MTU of both hosts:  ibv_devinfo -v",
			}
		default:
			return
		}
		p.fail(f)
	}),
}

// connectRepeatedBy is the time by which the kernel has sent an unanswered connect request again.
const connectRepeatedBy = 6500 * time.Millisecond

var flakyConnects = diagnosis.Check{
	For: condition.FlakyConnects,
	Run: onProbe(func(p probed) {
		ends := map[connectEnd]int{}
		repeatLost := false
		for _, connect := range p.Connects {
			ends[endOfConnect(connect)]++
			repeatLost = repeatLost || connect.Failure != nil && connect.Took > connectRepeatedBy
		}
		failed := len(p.Connects) - ends[connectEstablished]
		switch {
		case p.NotRun != "":
			p.Skip("no connect was tried: %s", p.NotRun)
		case ends[connectEstablished] == 0:
			if ends[connectNoListener] > 0 {
				p.Vouch("connect requests reach the server")
			}
		case failed == 0, failed == 1 && ends[connectSilent] == 1 && !repeatLost: // One lost datagram is no fault.
			took := medianTime(p.Connects)
			p.Clear("%d of %d connects succeed", ends[connectEstablished], len(p.Connects))
			p.Measure("connect_seconds", took.Seconds(), nil)
		default:
			f := diagnosis.Sighting{
				Title:    fmt.Sprintf("%d of %d RDMA connects to %s fail", failed, len(p.Connects), p.listener()),
				Evidence: p.connectEvidence(),
			}
			if failed-ends[connectSilent] > 1 && !p.Proven(diagnosis.Reading) {
				f.Severity = diagnosis.Fault
			}
			p.Report(f)
		}
	}),
}
