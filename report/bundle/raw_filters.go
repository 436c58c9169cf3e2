package bundle

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// A filter returns the lines of a raw source that bear on NFS or RDMA, cut down to the fields that do.
// Each names what it keeps, since nobody can list all that is secret.
type filter func(lines []string) []string

func eachLine(keep func(line string) string) filter {
	return func(lines []string) (kept []string) {
		for _, line := range lines {
			if part := keep(line); part != "" {
				kept = append(kept, part)
			}
		}
		return kept
	}
}

// subsystem matches the modules of NFS, RDMA and the adapters, and the names that they log under.
var subsystem = lazy.Regexp(`^(?i:nfs(?:d|4|v[234]|_acl|_layout_\w+)?|pnfs|(?:sun)?rpc|rpcsec_gss_krb5|auth_rpcgss|` +
	`svc|lockd|grace|(?:rpc|svc|xprt)rdma|infiniband|ipoib|(?:ib|iw|rdma|mlx\d?|bnxt)_\w+|mlxfw|rdmavt|rxe|siw|` +
	`softiwarp|irdma|ice|i40e|i40iw|hfi1|qed[er]?|cxgb4|ocrdma|be2net|efa|erdma|hns3|hns_roce\w*|ionic\w*|` +
	`mana\w*|vmw_pvrdma|bonding|8021q)$`)

// fstabEntry keeps the four fields that say what is mounted and how.
func fstabEntry(line string) string {
	fields := strings.Fields(line)
	if comment := slices.IndexFunc(fields, func(f string) bool { return f[0] == '#' }); comment >= 0 {
		fields = fields[:comment]
	}
	if len(fields) < 3 || !nfstext.IsNFS(fields[2]) {
		return ""
	}
	return strings.Join(fields[:min(len(fields), 4)], " ")
}

func mountinfoEntry(line string) string {
	_, described, _ := strings.Cut(line, " - ")
	fileSystem, _, _ := strings.Cut(described, " ")
	if nfstext.IsNFS(fileSystem) || fileSystem == "nfsd" {
		return line
	}
	return ""
}

func nfsStatistics(lines []string) (kept []string) {
	inNFS := false
	for _, line := range lines {
		if !strings.HasPrefix(line, "\t") {
			_, rest, _ := strings.Cut(line, " with fstype ")
			fileSystem, _, _ := strings.Cut(rest, " ")
			inNFS = nfstext.IsNFS(fileSystem)
		}
		if inNFS {
			kept = append(kept, line)
		}
	}
	return kept
}

// moduleEntry leaves out the load address, which tells where the kernel lies in memory.
func moduleEntry(line string) string {
	fields := strings.Fields(line)
	if len(fields) == 0 || !subsystem().MatchString(fields[0]) {
		return ""
	}
	return strings.Join(slices.DeleteFunc(fields, func(f string) bool { return strings.HasPrefix(f, "0x") }), " ")
}

// nfsSettings leaves out comments, and sections such as [environment] that may hold anything.
func nfsSettings(lines []string) []string {
	sections := []string{
		"general", "nfsd", "mountd", "exportfs", "exportd", "lockd", "statd", "sm-notify", "nfsdcld", "nfsrahead",
	}
	return settingsIn(lines, func(section string) bool { return slices.Contains(sections, section) })
}

// mountDefaults keeps every section of nfsmount.conf, as each is named after a server or a mount point.
func mountDefaults(lines []string) []string {
	return settingsIn(lines, func(string) bool { return true })
}

func settingsIn(lines []string, isWanted func(section string) bool) (kept []string) {
	wanted := false
	for _, line := range lines {
		if section, isHeading := nfstext.ConfSection(line); isHeading {
			wanted = isWanted(section)
			line = "[" + section + "]"
		} else if key, value, isSetting := nfstext.ConfSetting(line); isSetting {
			line = key + "=" + value
		} else {
			continue
		}
		if wanted {
			kept = append(kept, line)
		}
	}
	return kept
}

// kernelMessage keeps a record of /dev/kmsg by who logged it, and never by a word in its text: audit
// records and the kernel's command line mention NFS too.
func kernelMessage(host *facts.Host) func(string) string {
	names := map[string]bool{}
	for _, device := range host.Devices {
		names[device.Name], names[device.PCIAddress] = true, true
	}
	for _, link := range host.Network.Interfaces {
		names[link.Name] = true
	}
	isOurs := func(name string) bool { return names[name] || subsystem().MatchString(name) }
	frame := regexp.MustCompile(`^ [? ]*[\w.]+\+0x\w+/0x\w+ \[(\w+)`)
	sender := regexp.MustCompile(`^((?:[\w.:-]+ ){0,2}[\w.:-]+): `)
	return func(record string) string {
		const firstOfUserSpace = 8 // the priority includes the facility, which is 0 for the kernel
		header, message, _ := strings.Cut(record, ";")
		digits, _, _ := strings.Cut(header, ",")
		priority, err := strconv.Atoi(digits)
		if err != nil || priority >= firstOfUserSpace {
			return ""
		}
		head := message
		if end := strings.Index(message, ": "); end >= 0 {
			head = message[:end+len(": ")]
		}
		for _, pattern := range []*regexp.Regexp{frame, sender} {
			parts := pattern.FindStringSubmatch(head)
			if parts != nil && slices.ContainsFunc(strings.Fields(parts[1]), isOurs) {
				return record
			}
		}
		return ""
	}
}
