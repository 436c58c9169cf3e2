package toolruns

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/nfstext"
)

// refused reports whether the peer answered a connect request with a reject.
func (t *trial) refused() bool {
	return t.endedOnEvent(eventRejected) || t.endedOn(facts.ToolCMCall) && t.cause.Errno == errRefused
}

// foundNoListener includes the rejects whose reason was not printed, as that is the usual one.
func (t *trial) foundNoListener() bool {
	return t.refused() && (t.cause.Status == rejectNoListener || t.cause.Status == -errRefused || t.cause.Status == 0)
}

func (t *trial) connectText() string {
	if t.endedOn(facts.ToolCMEvent) {
		return t.eventText()
	}
	return cmp.Or(t.cause.Subject, "connecting") + " failed" + t.errnoText()
}

var rejected = diagnosis.Check{
	Code: "traffic.rejected", Layer: diagnosis.Traffic,
	Summary: "The peer rejected a test's connect request",
	Explanation: "The reject came from the peer, so the fabric carried the request and the answer. Most often nothing listens on that port on the device " +
		"that got the request: the server was not running yet or had exited, or listens on another port or on an address of another adapter.",
	Fix: []string{
		"Start the server first, on the same port, and let it listen on every address:  rping -s -v",
		"While it runs, list the server's listeners:  rdma resource show cm_id",
	},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
		if !t.refused() || t.askedNFS() {
			return nil
		}
		f := titled("%s was rejected by %s: %s", t.name(), t.peer(), t.connectText())
		if t.Role != facts.RoleServer {
			f.Side = diagnosis.Server
		}
		if !t.foundNoListener() {
			f.Explanation = sentences("The reject came from the peer, so the fabric carries packets both ways.", rejectCause(t.cause.Status), t.contrast())
			f.Fix = []string{
				"Read the output and the kernel log of the other end, which knows why it refused.",
				"Compare the MTU, the RoCE version and the GID tables of the two ends:  ibv_devinfo -v",
			}
		}
		return f
	}),
}

func rejectCause(status int) string {
	if status < 0 {
		return "On iWARP this is the peer's TCP stack, or a firewall, ending the connection."
	}
	if cause := codes.Reject(status).Cause; cause != "" {
		return "This reason usually means that " + cause + "."
	}
	return ""
}

func (t *trial) askedNFS() bool {
	return t.Role == facts.RoleClient && t.number(facts.OptionServicePort) == nfstext.RDMAPort && t.foundNoListener()
}

var nfsPortRejected = diagnosis.Check{
	Code: "rpc.tool-rejected", Layer: diagnosis.RPC,
	Summary:     "A test finds no listener on the NFS/RDMA port",
	Explanation: "The server's RDMA stack answered, so the fabric works, but nfsd does not listen for RDMA on port 20049.",
	Fix: []string{
		"On the server, look for \"rdma 20049\":  cat /proc/fs/nfsd/portlist",
		"Add the listener, with nfsd running:  echo 'rdma 20049' > /proc/fs/nfsd/portlist",
		"To keep it, set rdma=y and rdma-port=20049 under [nfsd] in /etc/nfs.conf.",
	},
	CausedBy: []string{"modules.rpcrdma-missing", "modules.rpcrdma-stub", "rpc.server-no-listener", "rpc.server-other-port", "rpc.server-stopped", "rpc.server-config"},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
		if !t.askedNFS() {
			return nil
		}
		f := titled("%s has no RDMA listener on port %d: %s got %s", t.peer(), nfstext.RDMAPort, t.name(), t.connectText())
		f.Side = diagnosis.Server
		return f
	}),
}

var connectUnanswered = diagnosis.Check{
	Code: "traffic.connect-unanswered", Layer: diagnosis.Traffic,
	Summary: "A test's RDMA connection timed out",
	Explanation: "Address and route resolved, but the connect request got no answer; a peer with no listener would have rejected it. Its packets are dropped on the way " +
		"(a firewall on UDP 4791, a VLAN, priority or partition that differs), the ends use different RoCE versions, or the peer's address has no working RDMA device.",
	Fix: []string{
		"Run the server with debugging, to see whether the request arrives:  rping -s -d",
		"On RoCE, let UDP port 4791 through, and compare the RoCE version at both ends:  cma_roce_mode -d DEVICE",
		"On the server, see that the address's interface has an active RDMA port:  rdma link",
	},
	CausedBy: []string{"adapter.firmware-failure", "port.*", "network.ping-failed", "network.no-gid"},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
		if !t.unanswered() {
			return nil
		}
		f := titled("%s timed out waiting for an answer from %s: %s", t.name(), t.peer(), t.connectText())
		f.Side = diagnosis.Fabric
		if partner := t.partner(); t.Role == facts.RoleServer || partner != nil && partner.unanswered() {
			f.Explanation = "The server saw the connect request and accepted it, but the handshake timed out: its reply, or the answer to that, was lost or late. " +
				"The way back differs (route, ARP, GID or partition), or a host is too busy to answer in time, as under a flood of connections."
			f.Fix = []string{
				"On the server, check the route back to the client:  ip route get CLIENT",
				"On both, see whether retries and duplicates are rising:  grep -r . /sys/class/infiniband/*/ports/*/cm_{tx_retries,rx_duplicates}",
			}
		}
		return f
	}),
}

func (t *trial) unanswered() bool {
	return t.endedOnEvent(eventUnreachable) ||
		t.endedOn(facts.ToolCMCall, facts.ToolCMEvent) && !t.endedOnEvent(eventAddressError, eventRouteError, eventRejected) &&
			(t.cause.Errno == errTimedOut || t.cause.Status == -errTimedOut)
}

var connectError = diagnosis.Check{
	Code: "traffic.connect-error", Layer: diagnosis.Traffic,
	Summary: "A test cannot set up its RDMA connection",
	Explanation: "The connection manager gave up before any data moved, and the text does not show why. The server may not be listening, the address may not be that of an RDMA interface, " +
		"or the device refused the connection's parameters, as when the ends differ in transport (iWARP, RoCE) or the provider does not match the driver.",
	Fix: []string{
		"Try the simplest connection, which prints each event. On the server:  rping -s -d",
		"And on the client, with the IP address of the server's RDMA interface:  rping -c -d -C 1 -a SERVER",
		"Read the kernel's log at both ends:  dmesg | tail",
	},
	Confidence: diagnosis.Possible,
	CausedBy:   []string{"adapter.*", "verbs.*", "port.*", "network.*", "traffic.rejected", "traffic.connect-unanswered"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		if t.refused() || t.unanswered() || t.endedOnEvent(eventAddressError, eventRouteError) || t.cause.Errno == errAddressUsed {
			return nil
		}
		return &diagnosis.Finding{Title: fmt.Sprintf("%s cannot connect with %s: %s", t.name(), t.peer(), t.connectText())}
	}, facts.ToolCMEvent, facts.ToolCMCall),
}
