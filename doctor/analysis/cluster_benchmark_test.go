package analysis

import (
	"fmt"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
)

// BenchmarkIbstatOfACluster includes the checks. Ten times the hosts should take ten times as long.
func BenchmarkIbstatOfACluster(b *testing.B) {
	const adapters = 4
	const adapter = "CA 'mlx5_%d'\n\tCA type: MT4123\n\tFirmware version: 20.39.1002\n\tPort 1:\n\t\tState: Active\n" +
		"\t\tPhysical state: LinkUp\n\t\tRate: 200\n\t\tBase lid: %d\n\t\tSM lid: 1\n\t\tPort GUID: 0x%016[2]x\n" +
		"\t\tLink layer: Ethernet\n"
	for _, hosts := range []int{400, 4000} {
		var text []byte
		for host := range hosts {
			text = fmt.Appendf(text, "node%d | CHANGED | rc=0 >>\n", host)
			for i := range adapters {
				text = fmt.Appendf(text, adapter, i, 2+host*adapters+i)
			}
		}
		b.Run(fmt.Sprint(hosts, " hosts"), func(b *testing.B) {
			for b.Loop() {
				report, err := analyzeInputs(b, text, input.Stdin)
				if err != nil || len(report.Facts) != hosts {
					b.Fatal("the hosts were not told apart: ", err)
				}
			}
		})
	}
}

// BenchmarkFaultsOfACluster judges the syslog of 4,000 hosts with six faults each.
func BenchmarkFaultsOfACluster(b *testing.B) {
	faults := []string{
		"rpcrdma: Unknown symbol ib_create_cq (err -22)",
		"mlx5_core 0000:3b:00.0: poll_health:792:(pid 0): device's health compromised - reached miss count",
		"mlx5_core 0000:3b:00.0 ens1f0: Link down",
		"ib0: multicast join failed for ff12:401b:ffff:0000:0000:0000:ffff:ffff, status -22",
		"rpcrdma: connection to 192.0.2.1:20049 closed (-111)",
		"nfs: server 192.0.2.1 not responding, still trying",
	}
	const hosts = 4000
	var text []byte
	for i, fault := range faults {
		for host := range hosts {
			text = fmt.Appendf(text, "Mar  4 09:0%d:%02d node%d kernel: %s\n", i, host*60/hosts, host, fault)
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		report, err := analyzeInputs(b, text, input.Stdin)
		if err != nil || len(report.Incidents) < hosts {
			b.Fatal("the faults were not found: ", err)
		}
	}
}
