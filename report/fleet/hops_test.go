package fleet

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// walker takes a way as in "n1 1 leaf1 7 spine1 2 server", with each hop's port of exit. A * marks a bad link.
func walker(side diagnosis.Side, way string) Member {
	words := strings.Fields(way)
	route := diagnosis.Route{Direction: "out"}
	for i := 0; i < len(words); i += 2 {
		hop := diagnosis.RouteHop{Name: words[i], ID: words[i], Kind: "switch"}
		if i == 0 || i+1 == len(words) {
			hop.Kind = "host"
		}
		if i+1 < len(words) {
			port, bad := strings.CutSuffix(words[i+1], "*")
			hop.Link = &diagnosis.RouteLink{FromPort: port}
			if bad {
				hop.Link.Blame(diagnosis.Warning, "runs at 1x")
			}
		}
		route.Hops = append(route.Hops, hop)
	}
	report := &diagnosis.Report{Verdict: diagnosis.Verdict{Status: diagnosis.StatusOK}, Routes: []diagnosis.Route{route}}
	if side != "" {
		report.Verdict.Status = diagnosis.StatusWarning
		report.Findings = []diagnosis.Finding{{Severity: diagnosis.Warning, Side: side}}
	}
	return Member{Name: words[0], Report: report}
}

func TestTheHopThatOnlySufferersShare(t *testing.T) {
	const bad, sound = diagnosis.Fabric, ""
	for name, c := range map[string]struct {
		members []Member
		want    []string
	}{
		"a link": {[]Member{
			walker(bad, "n1 1 leaf1 7 spine1 2 server"), walker(bad, "n2 1 leaf1 7 spine1 2 server"),
			walker(sound, "n3 1 leaf1 8 spine1 2 server"),
		}, []string{"likely link from leaf1 port 7 to spine1: n[1-2]"}},
		"a switch": {[]Member{
			walker(bad, "n1 1 leaf1 7 spine1 2 server"), walker(bad, "n2 1 leaf1 8 spine1 2 server"),
			walker(sound, "n3 1 leaf2 7 spine1 2 server"),
		}, []string{"likely switch leaf1: n[1-2]"}},
		"a switch or its one uplink": {[]Member{
			walker(bad, "n1 1 leaf1 7 spine1 2 server"), walker(bad, "n2 1 leaf1 7 spine1 2 server"),
			walker(sound, "n3 1 leaf2 7 spine1 2 server"),
		}, []string{"possible switch leaf1: n[1-2]"}},
		"a link that the walks blame": {[]Member{
			walker(bad, "n1 1 leaf1 7* spine1 2 server"), walker(bad, "n2 1 leaf1 7* spine1 2 server"),
		}, []string{"likely link from leaf1 port 7 to spine1: n[1-2]"}},
		"each host's own cable": {[]Member{
			walker(bad, "n1 1* leaf1 7 spine1 2 server"), walker(bad, "n2 1* leaf1 7 spine1 2 server"),
			walker(sound, "n3 1 leaf2 7 spine1 2 server"),
		}, nil},
		"a sound host goes the same way": {[]Member{
			walker(bad, "n1 1 leaf1 2 server"), walker(bad, "n2 1 leaf1 2 server"), walker(sound, "n3 1 leaf1 2 server"),
		}, nil},
		"no sound host": {[]Member{walker(bad, "n1 1 leaf1 2 server"), walker(bad, "n2 1 leaf1 2 server")}, nil},
		"troubles of the hosts themselves": {[]Member{
			walker(diagnosis.Client, "n1 1 leaf1 2 server"), walker(diagnosis.Client, "n2 1 leaf1 2 server"),
			walker(sound, "n3 1 leaf2 2 server"),
		}, nil},
	} {
		var got []string
		for _, hop := range Compare(Roll{Members: c.members}).Hops {
			got = append(got, fmt.Sprintf("%s %s %s: %s", hop.Confidence, hop.Kind, hop.Name, hop.Hosts))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
