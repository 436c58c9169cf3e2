//go:build lab

package labtest

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// One connect request that the host's own firewall drops would end all connects of the device.
func TestNoCommandDisablesSoftRoCE(t *testing.T) {
	l := New(t)
	l.Client.Must(t, "umount "+lab.Mount+"; while grep -q ^v /proc/fs/nfsfs/servers; do sleep 0.2; done")
	l.Client.Eventually(t, "! rdma resource show cm_id | grep :20049")
	l.Server.Start(productName + " traffic serve")
	l.Server.Eventually(t, "ss -ltn | grep :18520")
	l.Client.Must(t, "nft 'table inet site { chain out { type filter hook output priority 0; udp dport 4791 drop; }; }'")

	for command, says := range map[string]string{
		"diagnose " + lab.Export:           "[network.firewall,",
		"traffic run " + lab.ServerIP:      "[network.firewall,",
		"ping --count 1 " + lab.ServerIP:   "this host's firewall",
		"watch --duration 5 " + lab.Export: "rxe0",
	} {
		if o := l.Client.Doctor(t, strings.Fields(command)...); !strings.Contains(o.String(), says) {
			t.Errorf("%s: want %q in\n%s", command, says, o)
		}
		l.Client.Must(t, "rdma resource show qp type GSI | grep 'state RTS'")
	}
	l.Client.Must(t, "nft delete table inet site")
	l.Client.Diagnose(t, lab.Export).Want(t, diagnosis.StatusOK, "")
}
