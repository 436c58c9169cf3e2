// Package nfstext reads the lines that the kernel and nfs-utils write about NFS mounts and servers.
// The live observers and the parsers of pasted text share it, so that both give the same facts.
package nfstext

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// RDMAPort is the port that IANA assigned to NFS over RDMA.
const RDMAPort = 20049

const tcpPort = 2049

// IsNFS reports whether a file system type is that of an NFS mount.
func IsNFS(fsType string) bool { return fsType == "nfs" || fsType == "nfs4" }

// Unescape undoes the octal escapes, such as \040, of mount tables and export lists.
func Unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+4 <= len(s) {
			if b, err := strconv.ParseUint(s[i+1:i+4], 8, 8); err == nil {
				out.WriteByte(byte(b))
				i += 3
				continue
			}
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

// SplitSource splits SERVER:/EXPORT. An IPv6 address loses its brackets.
func SplitSource(source string) (server, export string, ok bool) {
	if inner, bracketed := strings.CutPrefix(source, "["); bracketed {
		server, export, ok = strings.Cut(inner, "]:")
	} else {
		server, export, ok = strings.Cut(source, ":")
	}
	if !ok || server == "" || strings.ContainsAny(server, "/ ") || strings.HasPrefix(export, "//") {
		return "", "", false
	}
	return server, export, true
}

// Source is the reverse of [SplitSource].
func Source(server, export string) string {
	if strings.Contains(server, ":") {
		server = "[" + server + "]"
	}
	return server + ":" + export
}

// Options splits a list of mount options. A flag has an empty value. Of several transports or
// versions the last one counts, as for mount.nfs.
func Options(list string) map[string]string {
	options := make(map[string]string, strings.Count(list, ",")+1)
	for list != "" {
		var option string
		option, list = cutOption(list)
		name, value, _ := strings.Cut(strings.TrimSpace(option), "=")
		for _, rivals := range [][]string{transportOptions, versionOptions} {
			if slices.Contains(rivals, name) {
				for _, earlier := range rivals {
					delete(options, earlier)
				}
			}
		}
		if name != "" {
			options[name] = value
		}
	}
	return options
}

var (
	transportOptions = []string{"proto", "rdma", "tcp", "udp"}
	versionFlags     = []string{"v3", "v4", "v4.0", "v4.1", "v4.2"}
	versionOptions   = append([]string{"vers", "nfsvers"}, versionFlags...)
)

// cutOption leaves a quoted value whole, such as an SELinux context with commas in it.
func cutOption(list string) (option, rest string) {
	option, rest, _ = strings.Cut(list, ",")
	if strings.Contains(option, `="`) && strings.Count(option, `"`) == 1 {
		if inner, after, closed := strings.Cut(rest, `"`); closed {
			return option + "," + inner + `"`, strings.TrimPrefix(after, ",")
		}
	}
	return option, rest
}

// Protocol returns the transport that options name, or "".
func Protocol(options map[string]string) string {
	if protocol := options["proto"]; protocol != "" {
		return protocol
	}
	for _, flag := range []string{"rdma", "tcp", "udp"} {
		if _, ok := options[flag]; ok {
			return flag
		}
	}
	return ""
}

// Version returns the NFS version that options name, or "".
func Version(options map[string]string) string {
	version := cmp.Or(options["vers"], options["nfsvers"])
	for _, flag := range versionFlags {
		if _, set := options[flag]; set && version == "" {
			version = flag[1:]
		}
	}
	if minor := options["minorversion"]; version == "4" && minor != "" {
		return "4." + minor
	}
	return version
}

// NewMount makes a mount from the first two columns of a mount table, still escaped.
func NewMount(source, mountPoint string, seen facts.Source) facts.Mount {
	m := facts.Mount{MountPoint: Unescape(mountPoint), Source: seen}
	source = Unescape(source)
	var ok bool
	if m.Server, m.Export, ok = SplitSource(source); !ok {
		m.Export = source
	}
	m.Address, _ = netip.ParseAddr(m.Server)
	return m
}

// SetOptions gives a mount the options in effect, and the fields that follow from them.
func SetOptions(m *facts.Mount, options map[string]string) {
	m.Options = options
	m.Protocol = cmp.Or(Protocol(options), m.Protocol)
	if m.Version = Version(options); m.Version == "4" && options["rsize"] != "" && options["namlen"] != "" {
		m.Version = "4.0" // Only kernels that know no other minor version print a bare 4.
	}
	m.Port, m.RSize, m.WSize = number(options["port"]), number(options["rsize"]), number(options["wsize"])
	// The kernel prints an NFSv4 mount's port, just before timeo, unless it is 2049.
	_, named := options["port"]
	if m.OverRDMA() && strings.HasPrefix(m.Version, "4") && !named && options["namlen"] != "" &&
		options["timeo"] != "" {
		m.Port = tcpPort
	}
	if address, err := netip.ParseAddr(options["addr"]); err == nil {
		m.Address = address
	}
	if address, err := netip.ParseAddr(options["clientaddr"]); err == nil && !address.IsUnspecified() {
		m.ClientAddress = address
	}
}

// number gives 0 for anything but a positive number.
func number(s string) int {
	n, err := strconv.ParseUint(s, 10, 31)
	if err != nil {
		return 0
	}
	return int(n)
}

// TableLine reads an NFS line of fstab or /proc/mounts, which share their columns.
func TableLine(seen facts.Source) (facts.MountRequest, bool) {
	fields := strings.Fields(seen.Text)
	if len(fields) < 4 || !IsNFS(fields[2]) || fields[0][0] == '#' || fields[1][0] != '/' {
		return facts.MountRequest{}, false
	}
	return NewRequest(Unescape(fields[0]), Unescape(fields[1]), fields[3], seen)
}

// UtabLine reads a line of /run/mount/utab, where mount.nfs keeps the options that it was given.
func UtabLine(seen facts.Source) (facts.MountRequest, bool) {
	values := map[string]string{}
	for field := range strings.FieldsSeq(seen.Text) {
		name, value, _ := strings.Cut(field, "=")
		values[name] = Unescape(value)
	}
	if values["ATTRS"] == "" {
		return facts.MountRequest{}, false
	}
	return NewRequest(values["SRC"], values["TARGET"], values["ATTRS"], seen)
}

// NewRequest reports false if source is not SERVER:/EXPORT.
func NewRequest(source, mountPoint, options string, seen facts.Source) (facts.MountRequest, bool) {
	server, export, ok := SplitSource(source)
	if !ok || mountPoint == "" {
		return facts.MountRequest{}, false
	}
	return facts.MountRequest{
		MountPoint: path.Clean(mountPoint), Server: server, Export: export, Options: Options(options), Source: seen,
	}, true
}

// Fulfils reports whether a mount is the one that a request describes. The server's name does not count:
// a second mount of one file system shows the name and the address of the first.
func Fulfils(m *facts.Mount, r *facts.MountRequest) bool {
	return m.MountPoint == r.MountPoint && path.Clean("/"+m.Export) == path.Clean("/"+r.Export)
}

// SetRequest records what a mount was asked to be.
func SetRequest(m *facts.Mount, r *facts.MountRequest) {
	m.Requested, m.RequestedSource, m.RequestedServer = r.Options, r.Source, ""
	if r.Server != m.Server {
		m.RequestedServer = r.Server
	}
}

// RDMAPortOf returns the port on which a mount uses RDMA, or would.
func RDMAPortOf(m *facts.Mount) int {
	switch {
	case m.OverRDMA():
		return cmp.Or(m.Port, RDMAPort)
	case m.AskedForRDMA():
		return cmp.Or(number(m.Requested["port"]), RDMAPort)
	}
	return RDMAPort
}
