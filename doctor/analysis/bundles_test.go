package analysis

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/demo"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// thin removes fields and elements of a JSON value at random, as a hand or another release might.
func thin(value any, random *rand.Rand, oneIn int) any {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if value[key] = thin(value[key], random, oneIn); random.IntN(oneIn) == 0 {
				delete(value, key)
			}
		}
	case []any:
		for i := range value {
			value[i] = thin(value[i], random, oneIn)
		}
		return slices.DeleteFunc(value, func(any) bool { return random.IntN(oneIn) == 0 })
	}
	return value
}

// FuzzThinnedBundle holds the checks to facts that no run of ours would have left.
func FuzzThinnedBundle(f *testing.F) {
	hosts, err := demo.Default.Hosts()
	if err != nil {
		f.Fatal(err)
	}
	whole, _ := json.Marshal(hosts[0])
	for seed := range uint64(20) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		var host any
		_ = json.Unmarshal(whole, &host)
		thinned, _ := json.Marshal(thin(host, rand.New(rand.NewPCG(seed, 0)), 3+int(seed%16)))
		document := fmt.Appendf(nil, `{"nfsrdma_doctor_bundle": %d, "hosts": [%s]}`, bundle.Format, thinned)
		report := mustAnalyze(t, document, input.Stdin)
		for _, format := range render.Formats() {
			if err := format.Write(io.Discard, report, render.Options{Verbose: true}); err != nil {
				t.Error(err)
			}
		}
	})
}

func BenchmarkBundleOfALargeHost(b *testing.B) {
	report, err := analyzeInputs(b, nil, fixture.Large(16, 500).Write(b))
	if err != nil {
		b.Fatal(err)
	}
	archive, err := bundle.Bundle{Hosts: report.Facts}.Pack()
	if err != nil {
		b.Fatal(err)
	}
	b.Run("analyze", func(b *testing.B) {
		for b.Loop() {
			if _, err := analyzeInputs(b, archive, input.Stdin); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(len(archive)), "bytes")
	})
	b.Run("redact", func(b *testing.B) {
		for b.Loop() {
			redact.New("").Hosts(report.Facts...)
		}
	})
}
