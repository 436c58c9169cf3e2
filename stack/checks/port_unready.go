package checks

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// These checks are of a port that has a link and still cannot connect.

var portUnreadyChecks = []diagnosis.Check{noSubnetManager, qp1NotReady}

var noSubnetManager = diagnosis.Check{
	For: condition.NoSubnetManager, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		var names []string
		f := diagnosis.Sighting{Severity: diagnosis.Warning}
		var first topology.Port
		for _, port := range portsInScope(p) {
			if !awaitsManager(port) {
				continue
			}
			importance := importanceOf(p, port)
			if importance == spare && !isActive(port) && p.Target != nil {
				continue
			}
			if importance == needed || isActive(port) {
				f.Severity = diagnosis.Fault
			}
			if names == nil {
				first = port
			}
			names, f.Evidence = append(names, port.String()), append(f.Evidence, port.Source)
		}
		if names == nil {
			return
		}
		why := "the link is up, but no subnet manager has configured it"
		if first.SMLID != nil && *first.SMLID != 0 {
			why = fmt.Sprintf("the subnet manager that it last knew (LID %d) has not activated it", *first.SMLID)
		}
		f.Title = fmt.Sprintf("%s %s: %s", listIs(names), stateWords(first), why)
		reportRDMAOnly(p, f)
	},
}

func stateWords(port topology.Port) string {
	if isActive(port) {
		return "without a LID"
	}
	return "in " + string(port.State)
}

var qp1NotReady = diagnosis.Check{
	For: condition.QP1NotReady, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		for _, port := range portsInScope(p) {
			// The kernel itself brings a queue pair back from SQE, which one failed send causes.
			if !isActive(port) || port.QP1 == "" || port.QP1 == "SQE" {
				continue
			}
			if port.QP1 == "RTS" {
				p.Clear("%v: QP 1 is in RTS", port)
				continue
			}
			// Where firmware keeps QP 1, a driver may leave the state unset, which reads as RESET.
			if port.QP1 != "ERR" && !drivers.OfDevice(port.Device).Software {
				continue
			}
			line := fmt.Sprintf("link %s/%d lqpn 1 type GSI state %s", port.Device.Name, port.Number, port.QP1)
			f := diagnosis.Sighting{
				Title: fmt.Sprintf("%v is ACTIVE but cannot set up connections: its QP 1 is in %s, not RTS",
					port, port.QP1),
				Evidence: evidence(facts.Source{Name: "rdma resource show qp", Text: line}), Names: portNames(port),
			}
			if drivers.OfDevice(port.Device).Module == drivers.SoftRoCE {
				f.Condition = condition.SoftRoCENotReady
			}
			reportRDMAOnly(p, f)
		}
	},
}
