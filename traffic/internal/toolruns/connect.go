package toolruns

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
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
	For: condition.TrafficRejected,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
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
	For: condition.NoListener,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		if !t.askedNFS() {
			return nil
		}
		f := titled("%s has no RDMA listener on port %d: %s got %s", t.peer(), nfstext.RDMAPort, t.name(), t.connectText())
		f.Side = diagnosis.Server
		return f
	}),
}

var connectUnanswered = diagnosis.Check{
	For: condition.NoAnswer,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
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
	For: condition.ConnectFailed,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		if t.refused() || t.unanswered() || t.endedOnEvent(eventAddressError, eventRouteError) || t.cause.Errno == errAddressUsed {
			return nil
		}
		return &diagnosis.Sighting{Title: fmt.Sprintf("%s cannot connect with %s: %s", t.name(), t.peer(), t.connectText())}
	}, facts.ToolCMEvent, facts.ToolCMCall),
}
