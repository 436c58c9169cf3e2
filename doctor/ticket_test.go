package doctor_test

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

func TestALargeHostsTicketIsShortAndAnswersAVendor(t *testing.T) {
	large := fixture.Large(16, 500)
	large.Port("mlx5_11", 1).Unplug()
	large.Files = map[string]string{
		"etc/os-release": `PRETTY_NAME="Rocky Linux 9.4"`, "installed-rpms": "nfs-utils-2.5.4-25.el9.x86_64",
		"sys/class/infiniband/mlx5_11/board_id": "MT_0000000223",
	}
	host := live.ObserveCopy(t.Context(), large.Write(t), func(*facts.Host) {})
	var out strings.Builder
	if err := render.Markdown(&out, doctor.Judge(host), render.Options{}); err != nil {
		t.Fatal(err)
	}
	ticket := out.String()
	t.Log(len(ticket), "\n"+ticket)
	for _, want := range []string{
		host.System.Kernel, "Rocky Linux 9.4", "nfs-utils 2.5.4-25", "in-box: ", "mlx5_ib", host.Devices[0].Firmware,
		"MT_0000000223", "proto=rdma", "mlx5_11 port 1 (on the path)", "Calls of /mnt/11", "Looked for",
	} {
		if !strings.Contains(ticket, want) {
			t.Errorf("the ticket lacks %q", want)
		}
	}
	const longest = 20_000 // GitHub takes 65,536 characters, and Jira half as many.
	if !strings.HasPrefix(ticket, "## Fault in the port layer") || len(ticket) > longest {
		t.Errorf("the ticket has %d bytes:\n%s", len(ticket), ticket)
	}
}
