package worker

import (
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// enterNetworkOf moves this thread, and so the processes that it starts. The thread ends with its goroutine.
// /sys shows the devices of the namespace that mounted it, so the thread gets one of its own, as "ip netns exec" does.
func enterNetworkOf(pid int) error {
	namespace, err := os.Open(fmt.Sprintf("/proc/%d/ns/net", pid))
	if err != nil {
		return err
	}
	defer namespace.Close()
	runtime.LockOSThread()
	for _, step := range []func() error{
		func() error { return unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET) },
		func() error { return unix.Unshare(unix.CLONE_NEWNS) },
		func() error { return unix.Mount("", "/", "", unix.MS_SLAVE|unix.MS_REC, "") }, // Nothing reaches the host.
		func() error { return unix.Mount("sysfs", "/sys", "sysfs", unix.MS_RDONLY, "") },
	} {
		if err := step(); err != nil {
			return fmt.Errorf("entering the network of process %d: %w", pid, err)
		}
	}
	return nil
}
