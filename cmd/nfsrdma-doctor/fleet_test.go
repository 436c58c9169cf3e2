package main

import (
	"os"
	"strings"
	"testing"
)

func TestTheFleetExampleInDocsIsTheScenarios(t *testing.T) {
	var texts [2]string
	for i, name := range []string{"testdata/script/fleet.txtar", "../../docs/fleets.md"} {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts[i] = string(text)
	}
	if _, want, _ := strings.Cut(texts[0], "-- want.txt --\n"); want == "" || !strings.Contains(texts[1], want) {
		t.Errorf("docs/fleets.md should show:\n%s", want)
	}
}
