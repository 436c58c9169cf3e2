package toolruns

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestOnlyAPortThatCanBeNamedIsSuggested(t *testing.T) {
	for device, suggested := range map[string]bool{"mlx5_1": true, "": false, "LID 7": false} {
		host := &facts.Host{Devices: []facts.Device{{Name: device, Ports: []facts.Port{{Number: 1, State: facts.PortActive}}}}}
		host.Tools.Runs = []facts.ToolRun{{Family: facts.Perftest, Errors: []facts.ToolError{{Kind: facts.ToolPortState}}}}
		findings := diagnosis.Judge(Checks(), host).Findings
		if len(findings) != 1 || strings.HasPrefix(findings[0].Fix[0], "Use the active port") != suggested {
			t.Errorf("with an active port on %q: got %+v", device, findings)
		}
	}
}
