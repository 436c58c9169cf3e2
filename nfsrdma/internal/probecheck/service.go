package probecheck

import (
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// nfsdAbsent reports whether the server refuses NFS over TCP, and rpcbind knows no other port for it.
func (p probed) nfsdAbsent() bool {
	return socketRefused(p.TCP.NFS) && (p.TCP.RegisteredPort == 0 || p.TCP.RegisteredPort == p.TCP.Port)
}

var nfsdDown = diagnosis.Check{
	Code: "rpc.nfsd-down", Layer: diagnosis.RPC, Side: diagnosis.Server,
	Summary:     "The server is up, but its NFS service is not running",
	Explanation: "The host refuses connections to the NFS ports, so the network works and nfsd is stopped. A hard mount hangs until nfsd is back.",
	Fix: []string{
		"On the server, see why nfsd stopped, and start it:  systemctl status nfs-server; systemctl start nfs-server",
		"Then check that it listens for RDMA too (rdma=y under [nfsd] in /etc/nfs.conf):  cat /proc/fs/nfsd/portlist",
	},
	Run: onProbe(func(p probed) {
		end, _ := p.furthestConnect()
		if !p.nfsdAbsent() || end == connectEstablished {
			return
		}
		f := diagnosis.Finding{Title: fmt.Sprintf("%s is up, but nfsd is not running: it refuses NFS over TCP and RDMA", p.server()), Evidence: p.connectEvidence()}
		if end != connectNoListener {
			// A server may offer RDMA alone, or a firewall may refuse TCP for it.
			f.Title, f.Confidence = fmt.Sprintf("%s is up, but refuses NFS over TCP: nfsd seems not to run", p.server()), diagnosis.Possible
		}
		p.fail(f)
	}),
}

var noListener = diagnosis.Check{
	Code: "rpc.no-listener", Layer: diagnosis.RPC, Side: diagnosis.Server,
	Summary: "The NFS server has no RDMA listener on the mount's port",
	Explanation: "The server's adapter answers that nothing listens there, so the fabric works. nfsd listens for RDMA only when told to, " +
		"and forgets it at each restart. mount retries for two minutes and then says \"Connection refused\".",
	Fix: []string{"On the server, add the listener:  echo 'rdma 20049' > /proc/fs/nfsd/portlist", "Keep it: set rdma=y under [nfsd] in /etc/nfs.conf"},
	Run: onProbe(func(p probed) {
		if end, _ := p.furthestConnect(); end != connectNoListener || p.nfsdAbsent() {
			return
		}
		port := p.rdmaPort()
		f := diagnosis.Finding{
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
	Code: "rpc.no-reply", Layer: diagnosis.RPC, Side: diagnosis.Server,
	Summary: "The server accepts connections but answers no call",
	Explanation: "A NULL call needs only a free nfsd thread. All threads are stuck, most often on the server's storage " +
		"or in a reply that cannot be delivered, or they are far too few for the load.",
	Fix: []string{
		"On the server, see where the nfsd threads wait:  ps -C nfsd -o pid,stat,wchan:32",
		"Look for storage errors and hung tasks:  dmesg | tail -50",
		"If the threads are only busy, raise threads= under [nfsd] in /etc/nfs.conf",
	},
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
			p.fail(diagnosis.Finding{Title: p.server() + " accepts TCP connections for NFS but answers no call", Evidence: p.connectEvidence()})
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

func silentListener(p probed, tcpSilent bool) diagnosis.Finding {
	null := p.Nulls[0]
	f := diagnosis.Finding{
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
	Code: "rpc.calls-fail", Layer: diagnosis.RPC, Side: diagnosis.Server, Severity: diagnosis.Warning, Confidence: diagnosis.Possible,
	Summary: "The calls that reach the export over TCP fail over RDMA",
	Explanation: "NULL calls cross RDMA, and the export is sound. Either the server's RDMA transport mishandles real calls, " +
		"or the path failed for a moment.",
	Fix:      []string{"Run this again, to see whether it lasts", "On the server, look for errors of svcrdma and nfsd:  dmesg | tail -50"},
	CausedBy: []string{"network.path-mtu", "traffic.packet-loss", "traffic.flaky-connects", "traffic.transfer-failed"},
	Run: onProbe(func(p probed) {
		if p.failsOnlyOverRDMA() {
			p.fail(diagnosis.Finding{Title: p.exportName() + " is reached over TCP, but the same calls fail over RDMA", Evidence: p.exportEvidence()})
		}
	}),
}

var pingsLost = diagnosis.Check{
	Code: "rpc.pings-lost", Layer: diagnosis.RPC, Side: diagnosis.UnknownSide, Severity: diagnosis.Warning, Symptom: true,
	Summary:     "Calls of ping or watch went unanswered",
	Explanation: "RDMA repeats lost packets by itself, so each unanswered call is an outage, which stalls a mount as well.",
	Fix:         []string{"Look at the kernel logs of both hosts for that moment:  dmesg -T | tail -50"},
	CausedBy:    []string{"adapter.*", "port.*", "network.*", "traffic.*", "rpc.*"},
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
		f := diagnosis.Finding{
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
	Code: "nfs.session-left", Layer: diagnosis.NFS, Side: diagnosis.Server, Severity: diagnosis.Info,
	Summary:     "The probe could not remove its NFSv4.1 session from the server",
	Explanation: "The session holds no file and no lock. The server drops it when its lease runs out, usually after 90 seconds.",
	Run: onProbe(func(p probed) {
		if p.LeftSession {
			p.Report(diagnosis.Finding{})
		}
	}),
}
