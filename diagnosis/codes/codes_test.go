package codes

import (
	"runtime"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestDecoding(t *testing.T) {
	for _, c := range [][2]string{
		{Completion(12).String(), "12 (RETRY_EXC_ERR: transport retry counter exceeded)"},
		{Reject(8).Name, "INVALID_SERVICE_ID"},
		{Reject(34).String(), "34 (unknown)"},
		{CMEvent(7).Name, "UNREACHABLE"},
		{Errno(-110).Name, "ETIMEDOUT"},
		{NFSStatus(10013).Name, "GRACE"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestErrnosAgreeWithTheSystem(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems number their errors differently")
	}
	const firstInternal = 512
	for _, e := range Errnos.Entries {
		name := unix.ErrnoName(syscall.Errno(e.Number))
		if alias := map[string]string{"ENOTSUP": "EOPNOTSUPP", "EFSCORRUPTED": "EUCLEAN"}[name]; alias != "" {
			name = alias
		}
		if e.Number < firstInternal && name != e.Name {
			t.Errorf("%d is %s, not %s", e.Number, name, e.Name)
		}
	}
}
