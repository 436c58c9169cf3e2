package redact

import (
	"net"
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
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

// spelledPhrase takes a name of several words, each of which may be a plain one.
func (r *Redactor) spelledPhrase(s string) (string, bool) {
	name := strings.Trim(s, `" `)
	if !r.phrases[name] {
		return "", false
	}
	return strings.Replace(s, name, r.place(name), 1), true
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

// spelledRelativePath takes words joined by slashes, with the character before them. If one of them is
// private, so are the numbers beside it. It declines such text as "Input/output" and "10/100".
func (r *Redactor) spelledRelativePath(s string) (string, bool) {
	found := strings.TrimLeft(s, " \t=\"'‘(")
	names := strings.Split(found, "/")
	_, notAddress := netip.ParseAddr(names[0])
	if notAddress == nil || strings.Contains(found, "+0x") { // a network, or a frame of a stack
		return "", false
	}
	hasPrivateWord := slices.ContainsFunc(wordPattern().FindAllString(strings.ToLower(found), -1),
		func(w string) bool { return !r.known(w) })
	isRatio := strings.Trim(found, "0123456789/") == ""
	hasNumberedName := !isRatio && longNumberPattern().MatchString(found)
	if !r.paths[found] && !hasPrivateWord && !hasNumberedName {
		return "", false
	}
	return s[:len(s)-len(found)] + r.path(found), true
}

// spelledOperand takes the file that a program's error names, from the colon or quote before it to the
// reason. A name with digits is a path; plain words, such as "write error", are left to the other rules.
func (r *Redactor) spelledOperand(s string) (string, bool) {
	end := strings.LastIndex(s, ": ")
	name := strings.Trim(s[:end], ": '‘’\"")
	isCall := strings.HasSuffix(name, ")")
	if !r.paths[name] && (isCall || !operandDigitsPattern().MatchString(name)) {
		return "", false
	}
	before, after, _ := strings.Cut(s, name)
	return before + r.path(name) + after, true
}

var operandDigitsPattern = lazy.Regexp(`^\S*\d{3}\S*$|\d{5}`)
