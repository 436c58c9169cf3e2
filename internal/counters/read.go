package counters

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Read returns every readable counter of a port, or nil if it has none. root is "/" or a copy of a
// host's tree. Reading asks the firmware, so it can block on a dead adapter and fills the kernel log
// on some internal functions: read only the ports that matter.
func Read(root, device string, port int) facts.Counters {
	var all facts.Counters
	for _, group := range []string{"counters", "hw_counters"} {
		dir := filepath.Join(root, "sys/class/infiniband", device, "ports", strconv.Itoa(port), group)
		entries, _ := os.ReadDir(dir) // many drivers have only one of the two
		for _, entry := range entries {
			if entry.Name() == "lifespan" { // a cache time
				continue
			}
			text, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // some give EINVAL, or "N/A"
			if value, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
				if all == nil {
					all = facts.Counters{}
				}
				all[entry.Name()] = value
			}
		}
	}
	return all
}
