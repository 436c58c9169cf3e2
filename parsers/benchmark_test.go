package parsers_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// busyHost is what a compute node logs. Each line takes one number.
var busyHost = []string{
	"systemd[1]: run-r%x.scope: Deactivated successfully.",
	"sshd[%d]: pam_unix(sshd:session): session closed for user build",
	"slurmstepd[%d]: error: Detected 1 oom_kill event in step, some tasks may have failed",
	"containerd[871]: level=warning msg=\"cleaning up after shim disconnected\" id=%x error=\"context deadline exceeded: timeout\"",
	"kernel: [8123.%06d] cni0: port 3(veth9f2) entered disabled state",
	"chronyd[702]: Selected source 198.51.100.%d, last offset within limits",
}

var sickHost = []string{
	"kernel: [8123.%06d] nfs: server 192.0.2.1 not responding, timed out",
	"kernel: [8123.%06d] svcrdma: Send: transport retry counter exceeded (12/0x81)",
}

// syslog returns a log in which one line in so many comes from a sick host.
func syslog(size, oneIn int) []byte {
	random := rand.New(rand.NewPCG(5, 6))
	var log bytes.Buffer
	for line := 0; log.Len() < size; line++ {
		formats := busyHost
		if line%oneIn == 0 {
			formats = sickHost
		}
		fmt.Fprintf(&log, "Mar  5 10:%02d:%02d node7 ", line/6000%60, line/100%60)
		fmt.Fprintf(&log, formats[random.IntN(len(formats))]+"\n", random.IntN(1_000_000))
	}
	return log.Bytes()
}

func BenchmarkSyslog(b *testing.B) {
	const piece, pieces = 16 << 20, 8
	for _, oneIn := range []int{1000, 1} {
		log := syslog(piece, oneIn)
		b.Run(fmt.Sprintf("one line in %d matters", oneIn), func(b *testing.B) {
			b.SetBytes(int64(pieces * len(log)))
			for b.Loop() {
				var parts []io.Reader
				for range pieces {
					parts = append(parts, bytes.NewReader(log))
				}
				reader := parsers.Rules{}.NewReader()
				if err := reader.Read("input", "", io.MultiReader(parts...)); err != nil || len(reader.Hosts()) != 1 {
					b.Fatal("the log was not understood: ", err)
				}
			}
		})
	}
}
