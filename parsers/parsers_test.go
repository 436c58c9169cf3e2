package parsers_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

func TestOddLinesAreSurvived(t *testing.T) {
	for _, text := range []string{
		"$ exportfs -v\n\f\n",
		`{"MESSAGE": "nfs: server a not responding, still trying", "__REALTIME_TIMESTAMP": "999999999999999999"}`,
	} {
		if _, err := json.Marshal(analyze(t, text)); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestHostsEndsTheReading(t *testing.T) {
	reader := parsers.Rules{}.NewReader()
	if err := reader.Read("input", "", strings.NewReader("rpcrdma: connection to 192.0.2.1:20049 closed (-103)\n")); err != nil {
		t.Fatal(err)
	}
	if first, second := reader.Hosts(), reader.Hosts(); len(first) != 1 || len(second) != 1 {
		t.Errorf("got %d hosts, and then %d", len(first), len(second))
	}
	if reader.Read("more", "", strings.NewReader("")) == nil {
		t.Error("a later input was accepted")
	}
}

func TestAClusterKeepsTheFirstAndLastOfItsRepeats(t *testing.T) {
	const nodes, repeats = 1100, 4
	var log strings.Builder
	for i := range nodes * repeats {
		fmt.Fprintf(&log, "Mar  5 10:11:12 n%d kernel: nfs: server a not responding, still trying\n", i%nodes)
	}
	e := parse(t, log.String())[0].Log.Events[0]
	if e.Count != repeats || len(e.Samples) != 2 || e.Samples[0].Line != 1 || e.Samples[1].Line != (repeats-1)*nodes+1 {
		t.Errorf("got %+v", e)
	}
}

func TestRulesTravelAsTheirFile(t *testing.T) {
	const file = `[{code: port.leaf, summary: s, meaning: m, fix: [f], explains: [port.down], pattern: leaf flaps, example: leaf flaps%s}]`
	sent, err := parsers.LoadRules("site", fmt.Appendf(nil, file, ""))
	if err != nil {
		t.Fatal(err)
	}
	for want, rules := range []parsers.Rules{{}, sent} {
		var received parsers.Rules
		data, _ := json.Marshal(rules)
		if err := json.Unmarshal(data, &received); err != nil || len(received.Messages()["port.leaf"]) != want {
			t.Errorf("%s: got %v, %v", data, received.Messages()["port.leaf"], err)
		}
	}
	if new(parsers.Rules).UnmarshalText(fmt.Appendf(nil, file, `, unless: "("`)) == nil {
		t.Error("a pattern that does not compile was accepted")
	}
}
