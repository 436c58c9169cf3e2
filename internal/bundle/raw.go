package bundle

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// maxRawFile holds the mountstats of some thousands of mounts.
const maxRawFile = 16 << 20

// rawSource is a set of the system's own files that a bundle keeps as they are.
type rawSource struct {
	pattern string
	// keep matches the lines to keep, where the others are none of our business: fstab may hold passwords.
	keep string
}

// rawSources is all that is copied beside the kernel log, so no user's file can get in. Those that can block come last.
var rawSources = []rawSource{
	{pattern: "proc/version"},
	{pattern: "proc/modules"},
	{pattern: "proc/self/mountinfo", keep: ` - nfs[4d]? `},
	{pattern: "proc/self/mountstats", keep: `^\t| with fstype nfs4? `},
	{pattern: "proc/net/rpc/nfs*"},
	{pattern: "proc/net/bonding/*"},
	{pattern: "etc/fstab", keep: `\snfs4?\s`},
	{pattern: "etc/nfs.conf"},
	{pattern: "etc/nfs.conf.d/*.conf"},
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
		keep := regexp.MustCompile(source.keep)
		for _, name := range names {
			if content := keptLines(readFile(root, name), keep); len(content) > 0 {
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
	return RawFile(name, file).Content
}

// RawFile returns what can be read of a raw source, under its name in the archive.
func RawFile(name string, from io.Reader) File {
	content, _ := io.ReadAll(io.LimitReader(from, maxRawFile))
	return File{path.Join("raw", name), content}
}

func keptLines(content []byte, keep *regexp.Regexp) (kept []byte) {
	for line := range bytes.Lines(content) {
		if keep.Match(line) {
			kept = append(kept, line...)
		}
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
