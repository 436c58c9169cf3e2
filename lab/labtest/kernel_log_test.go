//go:build lab

package labtest

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

func TestKernelLog(t *testing.T) {
	l := New(t)
	l.Client.Must(t, "dmesg > /tmp/dmesg; dmesg -T > /tmp/dmesg-T; dmesg -x > /tmp/dmesg-x")
	l.Client.Doctor(t, "analyze", "/tmp/dmesg", "/tmp/dmesg-T", "/tmp/dmesg-x").Want(t, diagnosis.StatusOK, "")

	// No adapter here has firmware, so the line is written by hand. The mount's passing test outranks it.
	l.Client.Must(t, `echo "<3>mlx5_core 0000:41:00.0: device's health compromised - reached miss count" > /dev/kmsg`)
	o := l.Client.Diagnose(t, lab.Mount).Want(t, diagnosis.StatusWarning, diagnosis.Adapter)
	if f := o.Finding(t, "adapter.firmware-failure"); f.Evidence[0].Name != "/dev/kmsg" || !f.Suspicion {
		t.Errorf("got %+v", f)
	}

	l.Client.Must(t, "echo 1 > /proc/sys/kernel/dmesg_restrict")
	o = l.Client.Unprivileged().Diagnose(t, "--passive").Want(t, diagnosis.StatusOK, "")
	if !strings.Contains(o.Stdout, "the kernel log: permission denied (run as root)") {
		t.Errorf("the report does not say that the log went unread:\n%s", o)
	}
}
