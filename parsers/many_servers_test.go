package parsers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/logcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

func outages(servers int) string {
	var log strings.Builder
	for i := range servers {
		fmt.Fprintf(&log, "[%d.0] nfs: server nas%d not responding, still trying\n", 1000+i, i)
	}
	return log.String()
}

func TestOneOfManyServersStaysDown(t *testing.T) {
	log := outages(100)
	for i := range 100 {
		if i != 70 {
			log += fmt.Sprintf("[%d.0] nfs: server nas%d OK\n", 2000+i, i)
		}
	}
	hosts, err := parsers.Parse("dmesg", log)
	if err != nil {
		t.Fatal(err)
	}
	r := diagnosis.Judge(logcheck.Checks(parsers.Rules{}.Catalogue()), hosts...)
	if f := r.Findings[0]; f.Severity != diagnosis.Fault || !strings.Contains(f.Title, "nas70") {
		t.Errorf("got %+v", f)
	}
}

func TestTooManyServersAreAGap(t *testing.T) {
	for servers, gaps := range map[int]int{1024: 0, 1030: 1} {
		hosts, err := parsers.Parse("dmesg", outages(servers))
		if err != nil {
			t.Fatal(err)
		}
		if got := hosts[0].Gaps; len(got) != gaps || gaps > 0 && !got[0].Asked {
			t.Errorf("%d servers: got %+v", servers, got)
		}
	}
}
