package counters

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Read returns every readable counter of a port, or nil if it has none. root is "/" or a copy of a
// host's tree. Reading asks the firmware, so it can block on a dead adapter and fills the kernel log
// on some internal functions: read only the ports that matter.
func Read(root, device string, port int) facts.Counters {
	deviceDir := filepath.Join(root, "sys/class/infiniband", device)
	portDir := filepath.Join(deviceDir, "ports", strconv.Itoa(port))
	all := facts.Counters{}
	readGroup(filepath.Join(portDir, "counters"), all)
	if !readGroup(filepath.Join(portDir, "hw_counters"), all) {
		readGroup(filepath.Join(deviceDir, "hw_counters"), all) // iw_cxgb4 counts for all its ports together
	}
	if len(all) == 0 {
		return nil
	}
	return all
}

// readGroup adds a directory's counters to all, and reports whether it has any. Many drivers lack one of the two.
func readGroup(dir string, all facts.Counters) bool {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() == "lifespan" { // a cache time
			continue
		}
		if value, err := readNumber(filepath.Join(dir, entry.Name())); err == nil { // some give EINVAL, or "N/A"
			all[entry.Name()] = value
		}
	}
	return len(entries) > 0
}

// readNumber takes three system calls where os.ReadFile takes ten, and a port has up to a hundred counters.
func readNumber(file string) (uint64, error) {
	fd, err := syscall.Open(file, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NOCTTY, 0)
	if err != nil {
		return 0, err
	}
	defer syscall.Close(fd)
	var text [32]byte
	n, err := syscall.Read(fd, text[:])
	if err != nil {
		return 0, err
	}
	return strconv.ParseUint(strings.TrimSpace(string(text[:n])), 10, 64)
}
