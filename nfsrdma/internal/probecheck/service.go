package probecheck

import (
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// nfsdAbsent reports whether the server refuses NFS over TCP, and rpcbind knows no other port for it.
func (p probed) nfsdAbsent() bool {
	return socketRefused(p.TCP.NFS) && (p.TCP.RegisteredPort == 0 || p.TCP.RegisteredPort == p.TCP.Port)
}

var nfsdDown = diagnosis.Check{
	For: condition.NFSDDown,
	Run: onProbe(func(p probed) {
		end, _ := p.furthestConnect()
		if !p.nfsdAbsent() || end == connectEstablished {
			return
		}
		f := diagnosis.Sighting{Title: fmt.Sprintf("%s is up, but nfsd is not running: it refuses NFS over TCP and RDMA", p.server()), Evidence: p.connectEvidence()}
		if end != connectNoListener {
			// A server may offer RDMA alone, or a firewall may refuse TCP for it.
			f.Title, f.Confidence = fmt.Sprintf("%s is up, but refuses NFS over TCP: nfsd seems not to run", p.server()), diagnosis.Possible
		}
		p.fail(f)
	}),
}

var noListener = diagnosis.Check{
	For: condition.NoListener,
	Run: onProbe(func(p probed) {
		if end, _ := p.furthestConnect(); end != connectNoListener || p.nfsdAbsent() {
			return
		}
		port := p.rdmaPort()
		f := diagnosis.Sighting{
			Title:    fmt.Sprintf("%s serves NFS over TCP but has no RDMA listener on port %d", p.server(), port),
			Evidence: p.connectEvidence(),
			Fix: []string{
				"On the server, look for an rdma line, and mount with its port if there is one:  cat /proc/fs/nfsd/portlist",
				fmt.Sprintf("If there is none, add the listener:  modprobe rpcrdma; echo 'rdma %d' > /proc/fs/nfsd/portlist", port),
				fmt.Sprintf("Keep it across restarts: set rdma=y and rdma-port=%d under [nfsd] in /etc/nfs.conf", port),
			},
		}
		if port != nfstext.RDMAPort {
			f.Fix = append([]string{fmt.Sprintf("Port %d is unusual for NFS over RDMA. Try the mount option port=%d", port, nfstext.RDMAPort)}, f.Fix...)
		}
		if !p.nfsOverTCP() {
			f.Title = fmt.Sprintf("%s has no RDMA listener on port %d", p.server(), port)
			f.Fix = append([]string{"On the server, check that nfsd runs:  systemctl status nfs-server"}, f.Fix...)
		}
		p.fail(f)
	}),
}

var noReply = diagnosis.Check{
	For: condition.NoReply,
	Run: onProbe(func(p probed) {
		tcp := p.TCP.NFS
		tcpSilent := tcp != nil && !tcp.Arrived() && !tcp.Failure.Connecting
		switch {
		case p.Connected():
			took := medianTime(p.Nulls)
			p.Vouch("the listener answers small calls in %s", units.Duration(took))
			p.Measure("rpc_round_trip_seconds", took.Seconds(), nil)
		case len(p.Nulls) > 0 && !sendFailed(p.Nulls[0].Failure):
			p.fail(silentListener(p, tcpSilent))
		case p.NotRun != "" && tcpSilent:
			p.fail(diagnosis.Sighting{Title: p.server() + " accepts TCP connections for NFS but answers no call", Evidence: p.connectEvidence()})
		case p.NotRun != "":
			p.Skip("no call over RDMA was tried: %s", p.NotRun)
		case len(p.Connects) > 0:
			p.Skip("no call crossed RDMA")
		case !p.Finished:
			p.Skip("the probe did not get to connect")
		}
	}),
}

// sendFailed reports whether our own message was not delivered, which is no fault of the RPC service.
func sendFailed(f *facts.CallFailure) bool {
	const flushed = 5
	return f.RDMA != nil && f.RDMA.Completion != 0 && f.RDMA.Completion != flushed
}

func silentListener(p probed, tcpSilent bool) diagnosis.Sighting {
	null := p.Nulls[0]
	f := diagnosis.Sighting{
		Title:    fmt.Sprintf("%s accepts connections but answers no call, over RDMA or TCP", p.server()),
		Evidence: append([]facts.Source{attemptLine("NULL call over RDMA", &null)}, p.connectEvidence()...),
	}
	if !tcpSilent {
		f.Title, f.Confidence = fmt.Sprintf("%s accepts RDMA connections but answers no call on them", p.listener()), diagnosis.Possible
		f.Explanation = "Another program than nfsd may listen on that port, the server's RDMA transport may be stuck, " +
			"or the path drops what the server sends on a connection."
		f.Fix = []string{
			"On the server, check that the listener belongs to [rpcrdma]:  rdma resource show cm_id",
			"On the server, look for errors of svcrdma and the adapter:  dmesg | tail -50",
		}
	}
	return f
}

var callsFail = diagnosis.Check{
	For: condition.CallsFail,
	Run: onProbe(func(p probed) {
		if p.failsOnlyOverRDMA() {
			p.fail(diagnosis.Sighting{Title: p.exportName() + " is reached over TCP, but the same calls fail over RDMA", Evidence: p.exportEvidence()})
		}
	}),
}

var pingsLost = diagnosis.Check{
	For: condition.PingsLost,
	Run: onProbe(func(p probed) {
		pings := p.Pings
		if pings == nil {
			return
		}
		p.Measure("pings_sent", float64(pings.Sent), nil)
		p.Measure("pings_answered", float64(pings.Answered), nil)
		if pings.Answered > 0 {
			for _, figure := range []struct {
				name string
				time time.Duration
			}{{"min", pings.Min}, {"mean", pings.Mean}, {"max", pings.Max}, {"deviation", pings.Deviation}} {
				p.Measure("ping_round_trip_seconds", figure.time.Seconds(), map[string]string{"statistic": figure.name})
			}
		}
		if pings.LastLoss == nil {
			return
		}
		f := diagnosis.Sighting{
			Title:    fmt.Sprintf("%d of %d calls to %s went unanswered", pings.Sent-pings.Answered, pings.Sent, p.listener()),
			Evidence: []facts.Source{line("the last of them: %s", pings.LastLoss.Message)},
		}
		if pings.Answered == 0 {
			f.Severity = diagnosis.Fault
		}
		p.Report(f)
	}),
}

var sessionLeft = diagnosis.Check{
	For: condition.SessionLeft,
	Run: onProbe(func(p probed) {
		if p.LeftSession {
			p.Report(diagnosis.Sighting{})
		}
	}),
}
