package bundle

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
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
	{pattern: "etc/os-release"},
	{pattern: "proc/self/limits"},
	{pattern: "proc/modules", keep: eachLine(moduleEntry)},
	{pattern: "proc/self/mountinfo", keep: eachLine(mountinfoEntry)},
	{pattern: "proc/self/mountstats", keep: nfsStatistics},
	{pattern: "proc/net/rpc/nfs*"},
	{pattern: "proc/net/nfsfs/*"},
	{pattern: "proc/net/route"},
	{pattern: "proc/net/ipv6_route"},
	{pattern: "proc/net/arp"},
	{pattern: "proc/net/vlan/config"},
	{pattern: "proc/loadavg"},
	{pattern: "proc/diskstats"},
	{pattern: "proc/net/bonding/*"},
	{pattern: "etc/fstab", keep: eachLine(fstabEntry)},
	{pattern: "etc/nfs.conf", keep: nfsSettings},
	{pattern: "etc/nfs.conf.d/*.conf", keep: nfsSettings},
	{pattern: "etc/nfsmount.conf", keep: mountDefaults},
	{pattern: "etc/nfsmount.conf.d/*.conf", keep: mountDefaults},
	{pattern: "var/lib/nfs/etab"},
	{pattern: "proc/fs/nfsd/portlist"},
	{pattern: "proc/fs/nfsd/threads"},
	{pattern: "proc/fs/nfsd/versions"},
	{pattern: "proc/fs/nfsd/export_stats"},
}

// deviceAttributes are the files below a device's folder in sysfs that go into its listing.
var deviceAttributes = []string{
	"board_id", "fw_ver", "hca_type", "node_desc", "node_guid", "node_type",
	"ports/*/link_layer", "ports/*/state", "ports/*/phys_state", "ports/*/rate", "ports/*/lid", "ports/*/sm_lid",
	"ports/*/counters/*", "ports/*/hw_counters/*",
	"device/vendor", "device/device", "device/numa_node", "device/current_link_*", "device/max_link_*", "device/aer_dev_*",
}

// interfaceAttributes are those of a network interface. The last three are IPoIB's.
var interfaceAttributes = []string{
	"operstate", "carrier_changes", "mtu", "address", "statistics/*", "ecn/roce_?p/enable/*", "mode", "pkey", "umcast",
}

// rpcAttributes are the settings and the connections of the kernel's RPC, and the read-ahead of file systems
// without a disk.
var rpcAttributes = []string{
	"proc/sys/sunrpc/tcp_*", "proc/sys/sunrpc/rdma_*", "proc/sys/sunrpc/svc_rdma/*",
	"sys/module/sunrpc/parameters/*", "sys/module/rpcrdma/version", "sys/class/bdi/0:*/read_ahead_kb",
	"sys/kernel/sunrpc/xprt-switches/*/xprt-*/dstaddr", "sys/kernel/sunrpc/xprt-switches/*/xprt-*/xprt_state",
	"sys/kernel/sunrpc/xprt-switches/*/xprt-*/xprt_info",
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
	list := func(name, dir string, attributes []string) {
		if listing := listAttributes(root, dir, attributes); len(listing) > 0 {
			found(File{"raw/" + name + ".txt", listing})
		}
	}
	list("sunrpc", ".", rpcAttributes)
	for _, device := range host.Devices {
		if !device.Blocked {
			dir := path.Join("sys/class/infiniband", device.Name)
			list("sysfs-"+device.Name, dir, slices.Concat(deviceAttributes, gidAttributes(device)))
		}
	}
	for _, name := range rdmaInterfaces(host) {
		list("net-"+name, path.Join("sys/class/net", name), interfaceAttributes)
	}
}

// gidAttributes names the entries in use, of the hundreds that a table has.
func gidAttributes(device facts.Device) (attributes []string) {
	for _, port := range device.Ports {
		for _, gid := range port.GIDs {
			for _, table := range []string{"gids", "gid_attrs/types", "gid_attrs/ndevs"} {
				attributes = append(attributes, fmt.Sprintf("ports/%d/%s/%d", port.Number, table, gid.Index))
			}
		}
	}
	return attributes
}

// rdmaInterfaces names the interfaces on the ports of the devices that answer, with their VLANs and bonds.
func rdmaInterfaces(host *facts.Host) []string {
	names := map[string]bool{}
	for _, device := range host.Devices {
		if device.Blocked {
			continue
		}
		for _, port := range device.Ports {
			names[port.Interface] = true
			for _, gid := range port.GIDs {
				names[gid.Interface] = true
			}
			for _, link := range port.Links {
				names[link.Interface] = true
			}
		}
	}
	for _, link := range host.Network.Interfaces {
		if link.Parent != "" && names[link.Parent] {
			names[link.Name] = true
		}
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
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

// listAttributes gives each line of each attribute after its name, as "grep -r ." would.
func listAttributes(root fs.FS, dir string, attributes []string) (listing []byte) {
	for _, attribute := range attributes {
		names, _ := fs.Glob(root, path.Join(dir, attribute))
		for _, name := range names {
			for line := range strings.Lines(strings.Trim(string(readFile(root, name)), " \n\x00")) {
				listing = fmt.Appendf(listing, "/%s:%s\n", name, strings.TrimSpace(line))
			}
		}
	}
	return listing
}
