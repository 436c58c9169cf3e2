//go:build linux && cgo

package main

import (
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/reporttest"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/ibwalk/ibsim"
)

// narrowSubnet has one lane between spine2 and leaf2, on the way from node1-1 to node2-2.
func narrowSubnet(t *testing.T) (subnet *ibsim.Subnet, from, to string) {
	shape := ibsim.Shape{Leaves: 2, Spines: 2, Hosts: 2, Cables: map[string]string{"spine2 port 2": ibsim.OneLane}}
	subnet = ibsim.Start(t, shape)
	subnet.StartManager()
	return subnet, strconv.Itoa(shape.LID("node1-1")), strconv.Itoa(shape.LID("node2-2"))
}

func outputOf(t *testing.T, cmd *exec.Cmd, status int) string {
	t.Helper()
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v: %v, want the status %d\n%s%s", cmd.Args, err, status, out, &complaints)
	}
	return string(out)
}

func TestPathDrawsTheBadLinkAndItsBundleToo(t *testing.T) {
	t.Parallel()
	subnet, _, to := narrowSubnet(t)
	bundle := filepath.Join(t.TempDir(), "path.tar.gz")
	text := outputOf(t, subnet.Command("node1-1", "nfsrdma-doctor", "path", "--lid", to, "-o", "json", "--save", bundle), 1)
	var report diagnosis.Report
	if err := errors.Join(reporttest.Validate([]byte(text)), json.Unmarshal([]byte(text), &report)); err != nil {
		t.Fatal(err)
	}
	if hop := report.Routes[0].Hops[2]; hop.Name != "spine2" || hop.Link.FromPort != "2" || hop.Link.Status != diagnosis.StatusWarning {
		t.Errorf("got %+v with %+v", hop, hop.Link)
	}
	for format, mark := range map[string]string{
		"text": "WARN    | port 2 -> port 4", "markdown": "port 2 → port 4 | WARNING", "html": `<li class="link warning">`,
	} {
		if out := outputOf(t, exec.Command("nfsrdma-doctor", "analyze", bundle, "-o", format), 1); strings.Count(out, mark) != 1 {
			t.Errorf("%s does not have %q once:\n%s", format, mark, out)
		}
	}
	redacted := outputOf(t, exec.Command("nfsrdma-doctor", "analyze", bundle, "--redact", "-o", "json"), 1)
	for _, private := range []string{"spine2", "leaf1", "node2", "00000000000200"} {
		if strings.Contains(redacted, private) {
			t.Errorf("%s is not redacted:\n%s", private, redacted)
		}
	}
}

func TestTheFabricsOwnToolsFeedTheSameChecks(t *testing.T) {
	t.Parallel()
	subnet, from, to := narrowSubnet(t)
	subnet.Console(`PerformanceSet "spine1"[1] PortCounters.SymbolErrorCounter=4711`)
	outputs := map[string]string{}
	for name, command := range map[string]string{
		"out": "ibtracert " + from + " " + to, "back": "ibtracert " + to + " " + from, "bare": "ibtracert -n " + from + " " + to,
		"links": "iblinkinfo", "lines": "iblinkinfo -l", "nodes": "ibnetdiscover", "ports": "ibnetdiscover -p", "errors": "ibqueryerrors",
	} {
		words := strings.Fields(command)
		out, _ := subnet.Command("node1-1", "/usr/sbin/"+words[0], words[1:]...).Output() // its status tells of errors found
		outputs[name] = "$ " + command + "\n" + string(out)
	}
	for pasted, want := range map[string]string{
		"links":           "port.degraded 1x EDR",
		"nodes":           "port.degraded 1x EDR",
		"ports":           "port.degraded 1x EDR",
		"out links":       "port.degraded spine2 port 2 to leaf2 port 4",
		"lines out":       "port.degraded spine2 port 2 to leaf2 port 4",
		"out nodes links": "port.degraded spine2 port 2 to leaf2 port 4",
		"ports out":       "port.degraded spine2 port 2 to leaf2 port 4",
		"bare links":      "port.degraded 0x0200000000000200 port 2",
		"back links":      " ",
		"back nodes":      " ",
		"out errors":      " ",
		"out back errors": "port.errors symbol_error 4,711 at spine1 port 1",
	} {
		var paste strings.Builder
		for name := range strings.FieldsSeq(pasted) {
			paste.WriteString(outputs[name])
		}
		analyze := exec.Command("nfsrdma-doctor", "analyze", "-", "-o", "json")
		analyze.Stdin = strings.NewReader(paste.String())
		code, words, _ := strings.Cut(want, " ")
		var report diagnosis.Report
		err := json.Unmarshal([]byte(outputOf(t, analyze, min(len(code), 1))), &report)
		if v := report.Verdict; err != nil || string(v.Code) != code || !strings.Contains(v.Summary, words) {
			t.Errorf("%s: got %+v (%v), want %s", pasted, v, err, want)
		}
	}
}
