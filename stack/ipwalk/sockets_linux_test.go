package ipwalk

import (
	"net/netip"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestLoopbackAnswersEachKindOfProbe(t *testing.T) {
	for _, text := range []string{"127.0.0.1", "::1"} {
		t.Run(text, func(t *testing.T) {
			address := netip.MustParseAddr(text)
			s, err := openSockets(&flow{source: address, trafficClass: 104}, "lo")
			if err != nil {
				t.Skip("this host cannot use the address: ", err)
			}
			defer s.close()
			tr := &tracer{wire: s, walk: &facts.Walk{}, server: address}
			for _, k := range []kind{echo, datagram} {
				for _, size := range []int{0, 4156} {
					if !s.has(k) {
						continue
					}
					if p := tr.ask(t.Context(), k, usualTTL, size, time.Minute); p.outcome != reached || p.from != address {
						t.Errorf("%+v", p)
					}
				}
			}
		})
	}
}
