package doctor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/server"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// largeServer writes a server with 2,000 clients and 1,000 exports, each for two of them.
func largeServer(tb testing.TB) (root string) {
	host := fixture.InfiniBand().AsServer()
	host.Files = map[string]string{}
	var exports, sockets strings.Builder
	sockets.WriteString("sl local_address rem_address st\n")
	for i := range 2000 {
		address := fmt.Sprintf("198.18.%d.%d", i/256, i%256)
		host.Files[fmt.Sprintf("proc/fs/nfsd/clients/%d/info", i)] = fmt.Sprintf(
			"address: \"%s:700\"\nstatus: confirmed\nminor version: 2\ncallback state: UP", address)
		fmt.Fprintf(&sockets, "%d: 010200C0:0801 %02X%02X12C6:02BC 01 0:0 00:0 0 0 0 %d 1 0 20 4 30 10 -1\n", i, i%256, i/256, i)
		if i%2 == 0 {
			host.Files[fmt.Sprintf("export/%d/file", i)] = ""
			fmt.Fprintf(&exports, "/export/%d\t%s/31(rw,sync,wdelay,hide,secure,root_squash,sec=sys)\n", i, address)
		}
	}
	host.Files["proc/net/tcp"] = strings.TrimSpace(sockets.String())
	host.Files["var/lib/nfs/etab"], host.Files["etc/exports"] = exports.String(), exports.String()
	return host.Write(tb)
}

func judgeServer(tb testing.TB, root string) (*diagnosis.Report, string) {
	host := live.ObserveCopy(tb.Context(), root, func(*facts.Host) {})
	server.Inspect(tb.Context(), hosttree.Open(root), host.Server, nil, func(found facts.ServerInspection) {
		host.Server.Inspection = &found
	})
	report := doctor.Judge(host)
	var text strings.Builder
	if err := render.Text(&text, report, render.Options{}); err != nil {
		tb.Fatal(err)
	}
	return report, text.String()
}

func TestALargeServersReportIsShort(t *testing.T) {
	report, text := judgeServer(t, largeServer(t))
	if report.Verdict.Status != diagnosis.StatusOK || !strings.Contains(text, "2,000 over TCP") || strings.Count(text, "\n") > 48 {
		t.Error(text)
	}
}

func BenchmarkLargeServer(b *testing.B) {
	root := largeServer(b)
	for b.Loop() {
		judgeServer(b, root)
	}
}
