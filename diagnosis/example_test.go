package diagnosis_test

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func ExampleCheck() {
	smallMTU := diagnosis.Check{
		Code: "network.small-mtu", Layer: diagnosis.Network, Severity: diagnosis.Warning, PerHost: true,
		Summary:     "An interface has no jumbo frames",
		Explanation: "RoCE then sends packets of 1,024 bytes, which costs bandwidth.",
		Fix:         []string{"Raise the MTU on every host and switch port."},
		Run: func(p *diagnosis.Pass) {
			for _, link := range p.Host.Network.Interfaces {
				switch {
				case link.MTU == 0: // not observed
				case link.MTU >= 4200:
					p.Vouch("%s has MTU %d", link.Name, link.MTU)
				default:
					p.Report(diagnosis.Finding{
						Title:    fmt.Sprintf("%s has MTU %d", link.Name, link.MTU),
						Evidence: []facts.Source{link.Source},
						Fix:      []string{"Once the switch allows it:  ip link set " + diagnosis.Shell(link.Name) + " mtu 9000"},
					})
				}
			}
		},
	}

	host := &facts.Host{Network: facts.Network{Interfaces: []facts.Interface{{Name: "eth0", MTU: 1500}}}}
	verdict := diagnosis.Judge([]diagnosis.Check{smallMTU}, host).Verdict
	fmt.Println(verdict.Status, verdict.Code, verdict.Summary)
	// Output: warning network.small-mtu eth0 has MTU 1500
}
