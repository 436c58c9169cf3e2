package tracecheck

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

// afterConnects is what a connection that cannot be made leads to.
func afterConnects(more ...string) []string {
	return explains(append(more, "rpc.trace-reconnects", "rpc.trace-unanswered", "rpc.trace-call-failed")...)
}

var (
	routeFix = []string{
		"Compare the route's interface with those that have an RDMA device:  ip route get SERVER; rdma link",
		"Mount the server's address on the RDMA network, or correct the route.",
	}
	resolveFix = []string{
		"See whether IP gets through, and the port is active:  ping -c 3 SERVER; ip neigh; rdma link",
		"On InfiniBand, check that a subnet manager runs and that both ports are in one partition:  sminfo",
	}
)

func connectChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		For: condition.AddressUnresolved, Weight: diagnosis.Weight{Confidence: diagnosis.Likely, Side: diagnosis.Client},
		Run: ofIncidents(noRDMARoute),
	}, {
		For: condition.NoNeighbour, Weight: diagnosis.Weight{Severity: diagnosis.Fault, Side: diagnosis.Fabric},
		Run: ofIncidents(unresolved),
	}, {
		For: condition.NoAnswer,
		Run: ofIncidents(noAnswer),
	}, {
		For: condition.NoListener,
		Run: ofIncidents(rejected),
	}, {
		For: condition.ConnectFailed, Weight: diagnosis.Weight{Confidence: diagnosis.Likely, Side: diagnosis.UnknownSide},
		Run: ofIncidents(connectFailed),
	}, {
		For: condition.AcceptFailed,
		Run: ofIncidents(acceptFailed),
	}, {
		For: condition.AdapterRemoved, Weight: diagnosis.Weight{Severity: diagnosis.Fault},
		Run: ofIncidents(deviceLost),
	}, {
		For: condition.NetworkFailover,
		Run: ofIncidents(failover),
	}}
}
