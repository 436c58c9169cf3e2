package outcome

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

type meaning struct {
	phrase    string
	condition *diagnosis.Condition
	// forNFS replaces the condition on an NFS connection.
	forNFS *diagnosis.Condition
	// vague adds the number's own words to the phrase.
	vague bool
}

var meanings = [...]meaning{
	SetupFailed:    {"the RDMA device cannot be used", condition.OpenFailed, nil, true},
	NoRoute:        {"no route leads to the address", condition.NoRoute, nil, false},
	NoRDMARoute:    {"no RDMA device serves the route", condition.AddressUnresolved, nil, false},
	NoNeighbour:    {"the address does not answer ARP", condition.NoNeighbour, nil, false},
	NoPath:         {"the subnet manager gives no path", condition.NoPathRecord, nil, false},
	Unanswered:     {"the connect request got no answer", condition.NoAnswer, nil, false},
	Blocked:        {"a firewall or a router turns its TCP connection away", condition.NoAnswer, nil, false},
	ConnectError:   {"the connection could not be set up", condition.ConnectFailed, nil, true},
	Stale:          {"the request was rejected", condition.TrafficRejected, condition.ConnectFailed, true},
	Rejected:       {"the request was rejected", condition.TrafficRejected, condition.ConnectFailed, true},
	NotAccepted:    {"the listener did not accept", condition.TrafficRejected, condition.ConnectFailed, true},
	NoListener:     {"nothing listens on that port", condition.TrafficRejected, condition.NoListener, false},
	DeviceRemoved:  {"the RDMA device was removed", condition.AdapterRemoved, nil, false},
	AddressMoved:   {"the address moved to another device", condition.NetworkFailover, nil, false},
	Disconnected:   {"the other end closed the connection", nil, nil, false},
	Flushed:        {"the connection had already ended", condition.TrafficFlushed, nil, false},
	TimedOut:       {"no answer came in time", condition.TransferFailed, nil, false},
	Unacknowledged: {"the other end never acknowledged it", condition.RetryExceeded, nil, false},
	DeviceFailed:   {"the adapter failed", condition.TrafficCompletionError, condition.AdapterRemoved, true},
	LocalError:     {"the adapter refused it", condition.TrafficCompletionError, condition.RPCCompletionError, true},
	RemoteError:    {"the other end refused it", condition.TrafficCompletionError, condition.RPCCompletionError, true},
	PostFailed:     {"the request could not be queued", condition.TrafficPostFailed, condition.RPCPostFailed, true},
}

// kind follows the kernel's drivers/infiniband/core/cma.c.
func (s Signs) kind() Kind {
	_, number := s.number()
	switch {
	case s.Completion != 0:
		return ofCompletion(number.Name)
	case s.Event == "DEVICE_REMOVAL":
		return DeviceRemoved
	case s.Event == "ADDR_CHANGE":
		return AddressMoved
	case s.Event == "DISCONNECTED":
		return Disconnected
	case s.Event == "REJECTED":
		return ofReject(number.Name, s.SoftIWARP)
	case s.Event == "ADDR_ERROR", s.Stage == facts.StageResolveAddr:
		return ofAddress(number.Name, s.TimedOut)
	case s.Event == "ROUTE_ERROR", s.Stage == facts.StageResolveRoute:
		if s.Ethernet {
			return NoRDMARoute
		}
		return NoPath
	case s.Event == "UNREACHABLE":
		return Unanswered
	case s.Event == "CONNECT_ERROR", s.Stage == facts.StageConnect:
		return ofConnect(number.Name, s.TimedOut)
	case s.Stage == facts.StageSelect, s.Stage == facts.StageOpen, s.Stage == facts.StageRegister:
		return SetupFailed
	case s.TimedOut:
		return TimedOut
	case s.Stage == facts.StagePost, s.Stage == facts.StageComplete:
		return PostFailed
	case s.Errno != 0, s.Status < 0:
		return ofConnect(number.Name, false)
	case s.TransportErrno != 0:
		return ofTransport(codes.Errno(s.TransportErrno).Name, s.SoftIWARP)
	}
	return None
}

func ofCompletion(status string) Kind {
	switch status {
	case "WR_FLUSH_ERR":
		return Flushed
	case "RETRY_EXC_ERR":
		return Unacknowledged
	case "FATAL_ERR", "RESP_TIMEOUT_ERR", "GENERAL_ERR":
		return DeviceFailed
	case "RNR_RETRY_EXC_ERR", "BAD_RESP_ERR":
		return RemoteError
	}
	if strings.HasPrefix(status, "REM_") {
		return RemoteError
	}
	return LocalError
}

// ofReject takes an errno on iWARP. Adapters (irdma, cxgb4) give ECONNRESET for a TCP reset, and ECONNREFUSED for
// a listener's refusal. Soft-iWARP has no event at all unless a listener took the TCP connection.
func ofReject(reason string, softIWARP bool) Kind {
	if softIWARP && reason == "ECONNRESET" {
		return NotAccepted
	}
	switch reason {
	case "INVALID_SERVICE_ID", "ECONNRESET", "REJECTED": // Where no reason was printed, this one is the usual.
		return NoListener
	case "CONSUMER_DEFINED", "ECONNREFUSED":
		return NotAccepted
	case "STALE_CONN":
		return Stale
	}
	return Rejected
}

func ofAddress(errno string, timedOut bool) Kind {
	switch {
	case timedOut, errno == "ETIMEDOUT", errno == "EHOSTUNREACH", errno == "ENODATA":
		return NoNeighbour
	case errno == "ENETUNREACH":
		return NoRoute
	}
	return NoRDMARoute
}

// ofConnect judges a connect that ended with an errno, as Soft-iWARP's does.
func ofConnect(errno string, timedOut bool) Kind {
	switch {
	case timedOut, errno == "ETIMEDOUT":
		return Unanswered
	case errno == "ECONNREFUSED", errno == "ECONNRESET":
		return NoListener
	case errno == "EHOSTUNREACH", errno == "ENETUNREACH":
		return Blocked
	}
	return ConnectError
}

// ofTransport undoes rpcrdma_cm_event_handler in net/sunrpc/xprtrdma/verbs.c.
func ofTransport(errno string, softIWARP bool) Kind {
	if softIWARP && errno == "EHOSTUNREACH" {
		return Blocked
	}
	switch errno {
	case "EPROTO":
		return NoRDMARoute
	case "EHOSTUNREACH":
		return NoNeighbour
	case "ETIMEDOUT", "ENETUNREACH", "ENETDOWN":
		return Unanswered
	case "ECONNREFUSED":
		return NoListener
	case "ENODEV":
		return DeviceRemoved
	case "ENOTCONN", "ECONNABORTED": // The client tries again after either.
		return Disconnected
	}
	return ConnectError
}
