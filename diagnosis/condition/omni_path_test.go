package condition

import (
	"regexp"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func stepsOn(c *diagnosis.Condition, devices ...string) string {
	host := &facts.Host{}
	for _, name := range devices {
		host.Devices = append(host.Devices, facts.Device{Name: name})
	}
	check := diagnosis.Check{For: c, Run: func(p *diagnosis.Pass) { p.Report(diagnosis.Sighting{}) }}
	return strings.Join(diagnosis.Judge([]diagnosis.Check{check}, host).Findings[0].Fix, "\n")
}

func TestNoStepOnOmniPathNamesAToolOfInfiniBand(t *testing.T) {
	tools := regexp.MustCompile(`opensm|partitions\.conf|(?:  |; )sminfo|` +
		`\b(?:saquery|smpquery|perfquery|ib(?:stat|linkinfo|queryerrors|portstate|diagnet|netdiscover))\b`)
	for _, c := range withVariants() {
		if tool := tools.FindString(stepsOn(c, "hfi1_0")); tool != "" {
			t.Errorf("%s/%s names %s", c.Code, c.VariantName, tool)
		}
	}
}

func TestTheManagerFitsTheFabric(t *testing.T) {
	for devices, want := range map[string]string{
		"hfi1_0": "opafm", "opap24s0": "opafm", "mlx5_0": "opensm", "hfi1_0 mlx5_0": "opensm", "": "opensm",
	} {
		if got := stepsOn(NoSubnetManager, strings.Fields(devices)...); !strings.Contains(got, "enable --now "+want) {
			t.Errorf("%q: got %s", devices, got)
		}
	}
}
