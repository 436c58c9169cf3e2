//go:build lab

package labtest

import (
	"fmt"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// BenchmarkVerifyAgainstDD reports the speed of verify divided by that of dd, over interleaved pairs: of its
// sequential read, and of the whole command with its probe and its rising sizes. Use -benchtime=3x or more.
func BenchmarkVerifyAgainstDD(b *testing.B) {
	const size, file = 128 << 20, lab.Mount + "/pattern"
	l := Start(b)
	l.Server.Must(b, fmt.Sprintf("%s verify --create /export/pattern --size %d; cat /export/pattern >/dev/null", productName, size))
	var dd, reading, whole float64
	for b.Loop() {
		copied := l.Client.Run(b, "dd if="+file+" of=/dev/null iflag=direct bs=1M")
		if copied.Status != 0 {
			b.Fatal(copied.Stderr)
		}
		o := l.Client.Doctor(b, "verify", file).Want(b, diagnosis.StatusOK, "")
		dd, reading, whole = dd+copied.Took.Seconds(), reading+size/measured(o, "read_bytes_per_second"), whole+o.Took.Seconds()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(size*float64(b.N)/dd/1e6, "dd-MB/s")
	b.ReportMetric(dd/reading, "read-ratio")
	b.ReportMetric(dd/whole, "command-ratio")
}
