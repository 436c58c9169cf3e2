// Package hostname finds the name of a host in the path of a file.
package hostname

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// commonWords say what a file holds, or which of several it is. With a number after them they still name no host.
var commonWords = strings.Fields(`
	dmesg messages syslog kern kernel journal journalctl log logs console serial trace debug error errors err var tmp
	ibstat ibstatus ibv devinfo iblinkinfo ibdiagnet ibdev2netdev opensm lspci lsmod ethtool mlxlink rping perftest bw
	lat iperf fio mount mounts mountstats mountinfo nfsstat nfsd nfsv exports rdma roce rocev ipv md sha vmcore crash
	out output stdout stderr stdin input result results report file text txt paste untitled attachment screenlog
	typescript putty export json ndjson csv tar tgz gz bz xz zst zip lz utf
	case ticket issue bug inc sr run try test attempt part step day week boot copy sample old new before after v
	ib eth em bond br vlan rxe siw mlx mthca qib hfi qedr irdma cxgb port cx connectx
	el rhel centos rocky alma ubuntu debian sles fc linux ofed x amd arm aarch
	jan feb mar apr may jun jul aug sep oct nov dec`)

var (
	ipv4Address = lazy.Regexp(`(?:^|[_-])(\d{1,3}(?:\.\d{1,3}){3})(?:$|[_-]|\.[a-z])`)
	// notNames matches dates, times, network interfaces and versions of NFS.
	notNames     = lazy.Regexp(`20\d\d-?[01]\d-?[0-3]\d(?:t?[\d-]*z?)|\b(?:en|ib|roce)[opsx]\d\w*|\bnfs(?:3|4[012]?)\b`)
	numberedName = lazy.Regexp(`^[a-z][a-z-]*\d[a-z\d-]*$`)
)

// InPath returns the host that a file's name gives, or else its nearest folder or archive. Folders with common
// names, such as var/log, are passed over. The result is empty if the path names no host.
func InPath(path string) string {
	elements := strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return r == '/' || r == ':' })
	for i, element := range slices.Backward(elements) {
		if match := ipv4Address().FindStringSubmatch(element); match != nil {
			return match[1]
		}
		words := uncommonWords(element)
		if at := slices.IndexFunc(words, isHostName); at >= 0 {
			return words[at]
		}
		if len(words) > 0 && i < len(elements)-1 {
			break
		}
	}
	return ""
}

// isHostName asks for a number, since a plain word is more often a topic than a host.
func isHostName(word string) bool {
	return word == "client" || word == "server" || numberedName().MatchString(word)
}

// uncommonWords keeps the hyphens within a word, as in gpu-017.
func uncommonWords(element string) []string {
	var words []string
	element = notNames().ReplaceAllString(element, ".")
	for _, word := range strings.FieldsFunc(element, func(r rune) bool { return strings.ContainsRune("._ ()", r) }) {
		parts := strings.Split(word, "-")
		for len(parts) > 0 && (isCommon(parts[0]) || strings.Trim(parts[0], "0123456789") == "") {
			parts = parts[1:]
		}
		if end := slices.IndexFunc(parts, isCommon); end >= 0 {
			parts = parts[:end]
		}
		if len(parts) > 0 {
			words = append(words, strings.Join(parts, "-"))
		}
	}
	return words
}

func isCommon(word string) bool {
	return word == "" || slices.Contains(commonWords, strings.TrimRight(word, "0123456789"))
}
