package parsers

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/logs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// rpcdebug repeats one healthy READ with new task numbers, xids and times.
func rpcdebug(t testing.TB, size int) (log []byte, calls int) {
	t.Helper()
	read, err := os.ReadFile("../testdata/traces/rpcdebug-3.13.txt")
	if err != nil {
		t.Fatal(err)
	}
	for ; len(log) < size; calls++ {
		log = append(log, strings.NewReplacer(
			" 7001 ", fmt.Sprintf("%5d ", calls%65536), "51c0ffee", fmt.Sprintf("%08x", calls+1), "5120.", fmt.Sprint(5120+calls, "."),
		).Replace(string(read))...)
	}
	return log, calls
}

func BenchmarkRPCDebug(b *testing.B) {
	const piece, pieces = 16 << 20, 16
	log, calls := rpcdebug(b, piece)
	b.SetBytes(int64(pieces * len(log)))
	b.ReportAllocs()
	for b.Loop() {
		var parts []io.Reader
		for range pieces {
			parts = append(parts, bytes.NewReader(log))
		}
		reader := Rules{}.NewReader()
		err := reader.Read("input", "", io.MultiReader(parts...))
		if hosts := reader.Hosts(); err != nil || len(hosts) != 1 || hosts[0].Trace.Summary.Answered != pieces*calls {
			b.Fatal("the trace was not understood: ", err)
		}
	}
}

// One signature whose keyword is on every line, such as "RPC:", makes a trace fifty times slower to read.
func TestNoSignatureIsTriedOnAHealthyTrace(t *testing.T) {
	log, _ := rpcdebug(t, 1)
	for _, format := range logs.Formats(signature.NewCatalogue(nil)) {
		for _, keyword := range format.Keywords {
			if bytes.Contains(log, []byte(keyword)) {
				t.Errorf("%s: the keyword %q occurs in a healthy trace", format.Name, keyword)
			}
		}
	}
}
