package collect

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// BenchmarkTenThousandReports reads, compares and prints copies of two reports recorded in the lab.
func BenchmarkTenThousandReports(b *testing.B) {
	const hosts, fanOut = 10_000, 50
	var recorded [2]string
	for i, name := range []string{"testdata/healthy.json", "testdata/no-listener.json"} {
		text, err := os.ReadFile(name)
		must(b, err)
		recorded[i] = string(text)
	}
	folder, stream := b.TempDir(), filepath.Join(b.TempDir(), "clush.txt")
	var all strings.Builder
	var running []string
	for i := range hosts {
		name, text := fmt.Sprintf("node%05d", i), recorded[0]
		if i%10 == 0 {
			text = recorded[1]
		}
		text = strings.ReplaceAll(text, `"host": "client"`, `"host": "`+name+`"`)
		text = strings.Replace(text, `"kernel": "`, fmt.Sprintf(`"kernel": "%d-`, i%997/996), 1)
		must(b, os.WriteFile(filepath.Join(folder, name+".json"), []byte(text), 0o600))
		if running = append(running, labeled(name, text)); len(running) == fanOut {
			all.WriteString(interleaved(running...))
			running = nil
		}
	}
	must(b, os.WriteFile(stream, []byte(all.String()), 0o600))

	for _, form := range []struct{ name, input string }{{"folder", folder}, {"clush", stream}} {
		b.Run(form.name, func(b *testing.B) {
			for b.Loop() {
				c := fleet.Compare(Read(b.Context(), Options{Inputs: []string{form.input}}))
				must(b, render.FleetText(io.Discard, c, render.Options{}))
				if c.Verdict.Summary != "10,000 hosts: 1,000 with a fault, 9,000 ok" || len(c.Differences) == 0 {
					b.Fatal(c.Verdict.Summary)
				}
			}
		})
	}
}
