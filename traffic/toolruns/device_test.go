package toolruns

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestOnlyAPortThatCanBeNamedIsSuggested(t *testing.T) {
	for device, suggested := range map[string]bool{"mlx5_1": true, "": false, "LID 7": false} {
		ports := []facts.Port{{Number: 1, State: facts.PortActive}}
		host := &facts.Host{Devices: []facts.Device{{Name: device, Ports: ports}}}
		host.Tools.Runs = []facts.ToolRun{{Errors: []facts.ToolError{{Kind: facts.ToolPortState}}}}
		findings := diagnosis.Judge(Checks(), host).Findings
		if len(findings) != 1 || strings.HasSuffix(findings[0].Fix[0], "-i 1") != suggested {
			t.Errorf("with an active port on %q: got %+v", device, findings)
		}
	}
}
