package diagnosis_test

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func ExampleCheck() {
	// The product's own conditions are declared in package condition.
	smallMTU := &diagnosis.Condition{
		Code: "network.small-mtu", Severity: diagnosis.Warning,
		Summary:     "An interface has no jumbo frames",
		Explanation: "RoCE then sends packets of 1,024 bytes, which costs bandwidth.",
		Fix:         []diagnosis.Step{{Text: "Once the switch allows it", Command: "ip link set {interface} mtu 9000"}},
	}
	check := diagnosis.Check{
		For: smallMTU, PerHost: true,
		Run: func(p *diagnosis.Pass) {
			for _, link := range p.Host.Network.Interfaces {
				switch {
				case link.MTU == 0: // not observed
				case link.MTU >= 4200:
					p.Vouch("%s has MTU %d", link.Name, link.MTU)
				default:
					p.Report(diagnosis.Sighting{
						Title:    fmt.Sprintf("%s has MTU %d", link.Name, link.MTU),
						Evidence: []facts.Source{link.Source},
						Names:    diagnosis.Names{"interface": link.Name},
					})
				}
			}
		},
	}

	host := &facts.Host{Network: facts.Network{Interfaces: []facts.Interface{{Name: "eth0", MTU: 1500}}}}
	report := diagnosis.Judge([]diagnosis.Check{check}, host)
	fmt.Println(report.Verdict.Status, report.Verdict.Code, report.Verdict.Summary)
	fmt.Println(report.Findings[0].Steps[0].Command)
	// Output:
	// warning network.small-mtu eth0 has MTU 1500
	// ip link set eth0 mtu 9000
}
