//go:build lab

package labtest

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/top"
)

// The kernel's own stacks are read, and a real kill shows whether what was said of it holds.
func TestBlockedProgramsAreNamed(t *testing.T) {
	l := New(t)
	l.Server.Must(t, "head -c 1M /dev/zero >/export/unread")
	l.Client.Start(`cd ` + lab.Mount + `; exec 4<unread 5>written; touch /run/opened
		until [ -e /run/go ]; do sleep 0.2; done
		md5sum <&4 5>&- & dd if=/dev/zero bs=64k count=1 conv=fsync >&5 & stat secret-argument 5>&- & wait`)
	l.Client.Eventually(t, "test -e /run/opened")
	l.Inject(t, "server-down")
	l.Client.Must(t, "touch /run/go")
	l.Client.Eventually(t, "test $(ps -o stat= -C md5sum,dd,stat | grep -c ^D) = 3")

	o := l.Client.Diagnose(t, lab.Mount, "--passive")
	note := o.Finding(t, "nfs.blocked-programs")
	if o.Verdict.Status == diagnosis.StatusOK || note.CausedBy != o.Verdict.Code {
		t.Errorf("the programs are not under the verdict:\n%s", o)
	}
	wantText(t, note.Title, "md5sum", "dd", "stat")

	var sample top.Sample
	output := l.Client.Run(t, productName+" top --count 1 --interval 3 -o json").Stdout
	if err := json.Unmarshal([]byte(output), &sample); err != nil || strings.Contains(output+o.Stdout, "secret-argument") {
		t.Fatalf("%v, or a command line, in %s", err, output)
	}
	got := map[string]string{}
	for _, p := range sample.Programs {
		got[p.Program] = p.WaitsIn + " " + string(p.Kill)
	}
	if want := map[string]string{"md5sum": "read frees", "dd": "sync fails", "stat": "lookup frees"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	l.Client.Must(t, "kill -KILL $(ps -o pid= -C md5sum,dd,stat)")
	l.Client.Eventually(t, `test "$(ps -o comm= -C md5sum,dd,stat)" = dd`)
}
