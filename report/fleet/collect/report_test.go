package collect

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet"
)

func TestRetiredCodesJoinTheGroupOfTheirSuccessor(t *testing.T) {
	const stored = `{"schema": 1, "host": "n%d", "verdict": {"status": "fault", "layer": %q, "code": %q}, ` +
		`"findings": [{"code": %[3]q, "severity": "fault", "fix": ["Lower it:  ip link set eth0 mtu 1500"]}]}` + "\n"
	var reports string
	for i, code := range []string{"traffic.trace-large-lost", "network.large-transfers-hang", "network.path-mtu"} {
		layer, _, _ := strings.Cut(code, ".")
		reports += fmt.Sprintf(stored, i, layer, code)
	}
	groups := fleet.Compare(readText(reports)).Groups
	if len(groups) != 1 {
		t.Fatalf("got %+v", groups)
	}
	g := groups[0]
	if g.Code != "network.path-mtu" || g.Layer != diagnosis.Network || len(g.Hosts) != 3 || g.Also != nil {
		t.Errorf("got %+v", g)
	}
	if g.Steps[0].Command != "ip link set eth0 mtu 1500" || g.Fix[0] != "Lower it:  ip link set eth0 mtu 1500" {
		t.Errorf("got the steps %+v and the fix %q", g.Steps, g.Fix)
	}
}
