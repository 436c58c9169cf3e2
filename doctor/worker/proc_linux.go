package worker

import (
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// labelPrefix starts the process name of a labelled worker. The name is the one mark that can be
// read without blocking from a process that is stuck while it exits.
const labelPrefix = "nrd-"

func executable() (string, error) { return "/proc/self/exe", nil }

func setLabel(label string) {
	if label != "" {
		_ = os.WriteFile("/proc/self/comm", []byte(labelPrefix+label), 0) // the job matters more than its label
	}
}

// withholdInheritedFiles keeps a stuck worker from holding a lock or pipe that our caller left open.
var withholdInheritedFiles = sync.OnceFunc(func() {
	if unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) == nil {
		return
	}
	if self, err := procfs.Self(); err == nil { // kernels before 5.11
		descriptors, _ := self.FileDescriptors()
		for _, fd := range descriptors {
			if fd > 2 {
				unix.CloseOnExec(int(fd))
			}
		}
	}
})

// blocked reports whether a thread of the process is in an uninterruptible wait.
func blocked(pid int) bool {
	threads, _ := procfs.AllThreads(pid)
	for _, thread := range threads {
		if stat, err := thread.Stat(); err == nil && stat.State == "D" {
			return true
		}
	}
	return false
}

// Stuck returns the workers with this label, of any run, that are dying and cannot.
func Stuck(label string) []int {
	all, _ := procfs.AllProcs()
	var suspects, stuck []int
	for _, p := range all {
		if name, _ := p.Comm(); name == labelPrefix+label && dying(p) {
			suspects = append(suspects, p.PID)
		}
	}
	if len(suspects) > 0 {
		time.Sleep(ReapTime) // one that is merely on its way out will have gone
	}
	for _, pid := range suspects {
		if blocked(pid) {
			stuck = append(stuck, pid)
		}
	}
	return stuck
}

func dying(p procfs.Proc) bool {
	const exiting, signaled = 0x4, 0x400 // PF_EXITING and PF_SIGNALED
	stat, err := p.Stat()
	return err == nil && (stat.State == "Z" || stat.Flags&(exiting|signaled) != 0 || killPending(p.PID))
}

func killPending(pid int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, after, _ := strings.Cut(string(status), "ShdPnd:")
	var pending uint64
	_, err := fmt.Sscanf(after, "%x", &pending)
	return err == nil && pending&(1<<(unix.SIGKILL-1)) != 0
}
