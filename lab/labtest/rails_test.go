//go:build lab

package labtest

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

func TestATrunkedMount(t *testing.T) {
	l := New(t)
	l.Server.Must(t, "for n in 11 12; do ip address add 192.0.2.$n/24 dev eth0; done")
	l.Remount(t, "vers=4.2,proto=rdma,port=20049,max_connect=3")
	l.Client.Must(t, `mkdir /mnt/other; for n in 11 12; do
		mount -t nfs -o vers=4.2,proto=rdma,port=20049,max_connect=3 192.0.2.$n:/export /mnt/other; umount /mnt/other; done`)
	if o := l.Client.Diagnose(t, "/mnt/ib").Want(t, diagnosis.StatusOK, ""); len(o.Targets[0].OtherPaths) != 2 {
		t.Errorf("want three paths, got %+v", o.Targets[0])
	}

	l.Server.Must(t, `nft "add table inet fw; add chain inet fw in { type filter hook input priority 0; }
		add rule inet fw in ip daddr 192.0.2.11 udp dport 4791 drop"`)
	o := l.Client.Diagnose(t, "/mnt/ib").Want(t, diagnosis.StatusFault, diagnosis.Traffic)
	stuck := o.Finding(t, "rpc.connection-stuck")
	if !strings.Contains(o.Verdict.Summary, "192.0.2.11") || stuck.CausedBy != "traffic.no-answer" || strings.Contains(stuck.Title, "192.0.2.12") {
		t.Errorf("want 192.0.2.11 alone blamed, got\n%s", o)
	}
	// No call of the run went to the dead address, and the fix keeps later ones off it.
	l.Client.Must(t, stuck.Steps[len(stuck.Steps)-1].Command+"; stat -f /mnt/ib /mnt/ib /mnt/ib /mnt/ib")
	l.Client.Diagnose(t, "/mnt/ib").Want(t, diagnosis.StatusOK, "")
}
