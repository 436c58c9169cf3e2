//go:build lab && catalogue

package labtest

import (
	"fmt"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// A wake-up that the emulator loses stops the cable for good, but only once in millions of packets.
func TestSoak(t *testing.T) {
	const (
		labs, rounds = 2, 64
		read         = "fio --name=soak --readonly --filename=" + lab.BigFile +
			" --direct=1 --bs=1M --ioengine=libaio --iodepth=4 --io_size=256M"
	)
	for i := range labs {
		t.Run(fmt.Sprint("lab ", i+1), func(t *testing.T) {
			t.Parallel()
			l := StartBare(t, lab.DefaultKernel())
			for range rounds {
				l.Client.Must(t, read+" | grep 'READ: .* io=256MiB'")
			}
			t.Log(l.Client.Must(t, "cat /sys/class/net/eth0/statistics/rx_packets"), "packets received")
		})
	}
}
