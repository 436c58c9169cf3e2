package bundle

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
)

// maxRawFile holds the mountstats of some thousands of mounts.
const maxRawFile = 16 << 20

// rawSource is a set of the system's own files that a bundle copies.
type rawSource struct {
	pattern string
	// keep is nil for a file that the kernel or nfs-utils writes, and that holds nothing else.
	keep filter
}

// rawSources is all that is copied beside the kernel log, so no user's file can get in. Those that can block come last.
var rawSources = []rawSource{
	{pattern: "proc/version"},
	{pattern: "proc/modules", keep: eachLine(moduleEntry)},
	{pattern: "proc/self/mountinfo", keep: eachLine(mountinfoEntry)},
	{pattern: "proc/self/mountstats", keep: nfsStatistics},
	{pattern: "proc/net/rpc/nfs*"},
	{pattern: "proc/net/bonding/*"},
	{pattern: "etc/fstab", keep: eachLine(fstabEntry)},
	{pattern: "etc/nfs.conf", keep: nfsSettings},
	{pattern: "etc/nfs.conf.d/*.conf", keep: nfsSettings},
	{pattern: "var/lib/nfs/etab"},
	{pattern: "proc/fs/nfsd/portlist"},
	{pattern: "proc/fs/nfsd/threads"},
	{pattern: "proc/fs/nfsd/versions"},
}

// deviceAttributes are the files below a device's folder in sysfs that go into its listing.
var deviceAttributes = []string{
	"board_id", "fw_ver", "hca_type", "node_desc", "node_guid", "node_type",
	"ports/*/link_layer", "ports/*/state", "ports/*/phys_state", "ports/*/rate", "ports/*/lid", "ports/*/sm_lid",
	"ports/*/counters/*", "ports/*/hw_counters/*",
}

// ReadRaw passes each raw source of the host to found. It can block on a sick adapter or nfsd, so it
// belongs in a worker.
func ReadRaw(root fs.FS, host *facts.Host, found func(File)) {
	for _, source := range rawSources {
		names, _ := fs.Glob(root, source.pattern)
		for _, name := range names {
			if content := keptLines(readFile(root, name), source.keep); len(content) > 0 {
				found(File{path.Join("raw", name), content})
			}
		}
	}
	for _, device := range host.Devices {
		if device.Blocked {
			continue
		}
		if listing := listDevice(root, path.Join("sys/class/infiniband", device.Name)); len(listing) > 0 {
			found(File{"raw/sysfs-" + device.Name + ".txt", listing})
		}
	}
}

func readFile(root fs.FS, name string) []byte {
	file, err := root.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxRawFile))
	return content
}

// KernelLog returns the records of /dev/kmsg that NFS, RDMA and the host's adapters and interfaces logged.
func KernelLog(log io.Reader, host *facts.Host) File {
	content, _ := io.ReadAll(io.LimitReader(log, maxRawFile))
	return File{"raw/dev/kmsg", keptLines(content, eachLine(kernelMessage(host)))}
}

func keptLines(content []byte, keep filter) (kept []byte) {
	if keep == nil {
		return content
	}
	for _, line := range keep(strings.Split(string(content), "\n")) {
		kept = append(kept, redact.WithoutPasswords(line)+"\n"...)
	}
	return kept
}

// listDevice gives a line for each attribute, as "grep -r ." would.
func listDevice(root fs.FS, dir string) (listing []byte) {
	for _, attribute := range deviceAttributes {
		names, _ := fs.Glob(root, path.Join(dir, attribute))
		for _, name := range names {
			if value := strings.TrimSpace(string(readFile(root, name))); value != "" {
				listing = fmt.Appendf(listing, "/%s:%s\n", name, value)
			}
		}
	}
	return listing
}
