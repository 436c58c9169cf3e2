package outcome

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestOf(t *testing.T) {
	const connect, address, route = facts.StageConnect, facts.StageResolveAddr, facts.StageResolveRoute
	for _, c := range []struct {
		signs        Signs
		kind         Kind
		code, number string
	}{
		{Signs{}, None, "", ""},
		{Signs{Event: "ESTABLISHED"}, None, "", ""},
		{Signs{Stage: facts.StageOpen, Errno: 13}, SetupFailed, "verbs.open-failed", "13, EACCES"},
		{Signs{Stage: address, Errno: 101}, NoRoute, "network.no-route", "ENETUNREACH"},
		{Signs{Stage: address, Errno: 19}, NoRDMARoute, "network.route-not-rdma", "ENODEV"},
		{Signs{Event: "ADDR_ERROR", Status: -19}, NoRDMARoute, "network.route-not-rdma", "19, ENODEV"},
		{Signs{Event: "ADDR_ERROR"}, NoRDMARoute, "network.route-not-rdma", "ADDR_ERROR"},
		{Signs{TransportErrno: -71}, NoRDMARoute, "network.route-not-rdma", "EPROTO"},
		{Signs{Event: "ADDR_ERROR", Status: -110}, NoNeighbour, "network.no-neighbour", "ETIMEDOUT"},
		{Signs{Stage: address, TimedOut: true}, NoNeighbour, "network.no-neighbour", ""},
		{Signs{Event: "ROUTE_ERROR", Status: -110}, NoPath, "port.no-path-record", "ETIMEDOUT"},
		{Signs{Stage: route, Errno: 22, Ethernet: true}, NoRDMARoute, "network.route-not-rdma", "EINVAL"},
		{Signs{Event: "UNREACHABLE", Status: -110}, Unanswered, "traffic.no-answer", "ETIMEDOUT"},
		{Signs{Stage: connect, TimedOut: true}, Unanswered, "traffic.no-answer", ""},
		{Signs{TransportErrno: -101}, Unanswered, "traffic.no-answer", "ENETUNREACH"},
		{Signs{Event: "CONNECT_ERROR", Status: -22}, ConnectError, "traffic.connect-failed", "EINVAL"},
		{Signs{Event: "REJECTED", Status: 8}, NoListener, "traffic.rejected", "8, INVALID_SERVICE_ID"},
		{Signs{Event: "REJECTED", Status: 8, NFS: true}, NoListener, "rpc.no-listener", "8"},
		{Signs{Event: "REJECTED", NFS: true}, NoListener, "rpc.no-listener", "REJECTED"},
		{Signs{Event: "REJECTED", Status: -111, NFS: true}, NotAccepted, "traffic.connect-failed", "ECONNREFUSED"},
		{Signs{Event: "REJECTED", Status: -104, SoftIWARP: true}, NotAccepted, "traffic.rejected", "ECONNRESET"},
		{Signs{Stage: connect, Errno: 113}, Blocked, "traffic.no-answer", "EHOSTUNREACH"},
		{Signs{TransportErrno: -113, SoftIWARP: true}, Blocked, "traffic.no-answer", "EHOSTUNREACH"},
		{Signs{TransportErrno: -113}, NoNeighbour, "network.no-neighbour", "EHOSTUNREACH"},
		{Signs{Event: "REJECTED", Status: -104, NFS: true}, NoListener, "rpc.no-listener", "ECONNRESET"},
		{Signs{Stage: connect, Errno: 111, NFS: true}, NoListener, "rpc.no-listener", "ECONNREFUSED"},
		{Signs{TransportErrno: -111, NFS: true}, NoListener, "rpc.no-listener", "ECONNREFUSED"},
		{Signs{Event: "REJECTED", Status: 10, NFS: true}, Stale, "traffic.connect-failed", "STALE_CONN"},
		{Signs{Event: "REJECTED", Status: 12}, Rejected, "traffic.rejected", "INVALID_GID"},
		{Signs{Event: "REJECTED", Status: 99}, Rejected, "traffic.rejected", "99"},
		{Signs{Event: "REJECTED", Status: 28, NFS: true}, NotAccepted, "traffic.connect-failed", "28"},
		{Signs{Stage: connect, Event: "DEVICE_REMOVAL"}, DeviceRemoved, "adapter.removed", "DEVICE_REMOVAL"},
		{Signs{Event: "ADDR_CHANGE"}, AddressMoved, "network.failover", "ADDR_CHANGE"},
		{Signs{Stage: facts.StageComplete, Event: "DISCONNECTED"}, Disconnected, "", "DISCONNECTED"},
		{Signs{Stage: facts.StageComplete, TimedOut: true}, TimedOut, "traffic.transfer-failed", ""},
		{Signs{Stage: facts.StagePost, Errno: 12}, PostFailed, "traffic.post-failed", "ENOMEM"},
		{Signs{Completion: 5}, Flushed, "traffic.flushed", "WR_FLUSH_ERR"},
		{Signs{Completion: 12}, Unacknowledged, "traffic.retry-exceeded", "12, RETRY_EXC_ERR"},
		{Signs{Completion: 4}, LocalError, "traffic.completion-error", "LOC_PROT_ERR"},
		{Signs{Completion: 10, NFS: true}, RemoteError, "rpc.completion-error", "REM_ACCESS_ERR"},
		{Signs{Completion: 19, NFS: true}, DeviceFailed, "adapter.removed", "FATAL_ERR"},
	} {
		got, code := Of(c.signs), ""
		if got.Condition != nil {
			code = got.Condition.Code
		}
		if got.Kind != c.kind || code != c.code || !strings.Contains(got.String(), c.number) {
			t.Errorf("%+v: kind %d, %q, %q; want %d, %q, %q", c.signs, got.Kind, code, got, c.kind, c.code, c.number)
		}
		if (got.Phrase == "") != (got.Kind == None) {
			t.Errorf("%+v: the phrase is %q", c.signs, got.Phrase)
		}
	}
}
