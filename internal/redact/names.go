package redact

import (
	"net"
	"net/netip"
	"path"
	"slices"
	"strings"
)

// commonNames say which part a host plays, and not whose it is. Checks go by them.
var commonNames = []string{"client", "server", "localhost"}

// systemFolders hold the files that evidence is quoted from. Their paths are redacted word by word.
var systemFolders = []string{
	"/proc", "/sys", "/dev", "/etc", "/boot", "/lib", "/sbin", "/usr/lib", "/usr/lib64", "/usr/sbin", "/usr/bin", "/run/mount", "/var/lib/nfs", "/var/log",
}

// splitPlace takes HOST, /PATH or HOST:/PATH apart. A network such as 192.0.2.0/24 counts as a host.
func splitPlace(s string) (server, dir string) {
	if strings.HasPrefix(s, "/") {
		return "", s
	}
	if _, err := netip.ParsePrefix(s); err == nil {
		return s, ""
	}
	if server, dir, found := strings.Cut(s, ":/"); found {
		return server + ":", "/" + dir
	}
	return s, ""
}

// hostIn returns the name in NAME, NAME:, NAME:PORT or @NETGROUP, and "" for an address.
func hostIn(server string) string {
	name := strings.Trim(server, "@:")
	if host, _, err := net.SplitHostPort(name); err == nil {
		name = host
	}
	address, _, _ := strings.Cut(name, "/")
	if _, err := netip.ParseAddr(address); err == nil || strings.ContainsAny(name, ":[") {
		return ""
	}
	return name
}

func (r *Redactor) place(s string) string {
	server, dir := splitPlace(s)
	name := hostIn(server)
	if name == "" {
		return r.Text(server) + r.path(dir)
	}
	before, after, _ := strings.Cut(server, name)
	return before + r.host(name) + r.Text(after) + r.path(dir)
}

// host replaces the first label and the domain apart, so that a short name still fits its long one.
func (r *Redactor) host(name string) string {
	short, domain, _ := strings.Cut(strings.ToLower(name), ".")
	if short != "*" && !slices.Contains(commonNames, short) {
		short = r.standIn("host-", short)
	}
	if domain == "" {
		return short
	}
	return short + "." + r.standIn("domain-", strings.TrimSuffix(domain, "."))
}

// path replaces name by name, so that what lay below another path still does.
func (r *Redactor) path(s string) string {
	names := strings.Split(s, "/")
	for i, name := range names {
		if strings.Trim(name, ".") != "" {
			names[i] = r.standIn("path-", name)
		}
	}
	return strings.Join(names, "/")
}

// spelledPath takes an absolute path in text, with the character before it.
func (r *Redactor) spelledPath(s string) (string, bool) {
	start := strings.IndexByte(s, '/')
	found := strings.ReplaceAll(s[start:], `\040`, " ")
	if strings.Trim(found, "/0123456789") == "" && s[:start] == ":" && !r.paths[found] {
		return "", false // the length of an IPv6 prefix
	}
	for dir := path.Clean(found); dir != "/" && !r.paths[dir]; dir = path.Dir(dir) {
		if slices.Contains(systemFolders, dir) {
			return "", false
		}
	}
	return s[:start] + r.path(found), true
}
