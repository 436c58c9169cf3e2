package toolruns

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestOnlyARateThatHoldsIsQuoted(t *testing.T) {
	for name, c := range map[string]struct {
		bidirectional string
		errors        []facts.ToolError
		rate          string
	}{
		"one way":          {"OFF", nil, "96"},
		"both ways":        {"ON", nil, "48"},
		"a doubtful clock": {"ON", []facts.ToolError{{Kind: facts.ToolCPUFrequency}}, ""},
	} {
		run := facts.ToolRun{
			Family: facts.Perftest, Program: "ib_send_bw", Errors: c.errors,
			Settings: map[facts.ToolOption]string{facts.OptionBidirectional: c.bidirectional},
			Result:   &facts.ToolResult{Bytes: 65536, BitsPerSecond: 96e9},
		}
		host := &facts.Host{Tools: facts.Tools{Runs: []facts.ToolRun{run}}}
		said := fmt.Sprint(diagnosis.Judge(Checks(), host).Layers)
		if !strings.Contains(said, "moved "+c.rate) || strings.Contains(said, "Gb/s") != (c.rate != "") {
			t.Errorf("%s: %s", name, said)
		}
	}
}
