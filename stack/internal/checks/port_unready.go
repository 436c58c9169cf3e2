package checks

import (
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/drivers"
)

// These checks are of a port that has a link and still cannot connect.

var noSubnetManager = diagnosis.Check{
	For: condition.NoSubnetManager,
	Run: func(p *diagnosis.Pass) {
		var names []string
		f := diagnosis.Sighting{Severity: diagnosis.Warning}
		var first topology.Port
		for _, port := range portsInScope(p) {
			if !awaitsManager(port) {
				continue
			}
			standing := standingOf(p, port)
			if standing == spare && !isActive(port) && p.Target != nil {
				continue
			}
			if standing == needed || isActive(port) {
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
		f.Title = fmt.Sprintf("%s %s %s: the link is up, but no subnet manager has configured it", few(names), isAre(names), stateWords(first))
		if drivers.OfDevice(first.Device).Module == drivers.OmniPath {
			f.Fix = []string{"Omni-Path has a fabric manager of its own. Enable it on a switch, or start it on one host:  systemctl enable --now opafm"}
		}
		if first.SMLID != nil && *first.SMLID != 0 {
			f.Title = fmt.Sprintf("%s %s %s: the subnet manager that it last knew (LID %d) has not activated it",
				few(names), isAre(names), stateWords(first), *first.SMLID)
		}
		reportObstacle(p, f)
	},
}

func stateWords(port topology.Port) string {
	if isActive(port) {
		return "without a LID"
	}
	return "in " + string(port.State)
}

var qp1NotReady = diagnosis.Check{
	For: condition.QP1NotReady,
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
			f := diagnosis.Sighting{
				Title:    fmt.Sprintf("%v is ACTIVE but cannot set up connections: its QP 1 is in %s, not RTS", port, port.QP1),
				Evidence: evidence(facts.Source{Name: "rdma resource show qp", Text: fmt.Sprintf("link %s/%d lqpn 1 type GSI state %s", port.Device.Name, port.Number, port.QP1)}),
			}
			if drivers.OfDevice(port.Device).Module == drivers.SoftRoCE {
				device := diagnosis.Shell(port.Device.Name)
				f.Fix = []string{
					"Unmount what uses it, or on a server stop nfsd.",
					strings.Join([]string{"Make the device again:  rdma link delete", device, "&& rdma link add", device, "type rxe netdev", word(port.Interface, "INTERFACE")}, " "),
				}
			}
			reportObstacle(p, f)
		}
	},
}
