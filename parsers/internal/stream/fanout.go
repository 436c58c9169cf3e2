package stream

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

// deviceName matches the names that start a kernel's message the way a host's starts pdsh's.
var deviceName = lazy.Regexp(
	`^(?:(?:ib|eth|em|bond|team|br|vlan|rxe|siw|mlx|mthca|qib|hfi|qedr|irdma|i40|cxgb|ocrdma|nfs|NFS|nfsv|NFSv|md|sha|mount\.nfs|ext|EXT)\d|(?:en|ib|roce)[opsxP]\d)|_`)

func fanOutName(text string) (name, rest string, ok bool) {
	name, rest, ok = strings.Cut(text, ":")
	return name, rest, ok && (rest == "" || rest[0] == ' ') && (prefix.IsHostName(name) || isFoldedName(name))
}

// isFoldedName recognises the node[1-3] of clush -L, and not the sshd[77] of syslog.
func isFoldedName(name string) bool {
	_, inside, bracketed := strings.Cut(name, "[")
	return bracketed && strings.ContainsAny(inside, "-,") && hostRange().MatchString(name)
}

func looksLikeClusterName(name string) bool {
	named := strings.ContainsAny(name, "0123456789") ||
		strings.Contains(name, "client") || strings.Contains(name, "server")
	return named && !deviceName().MatchString(name)
}

// detectFanOut recognises the output of pdsh or clush that was pasted without its command: nearly
// every line starts with a name that has a digit, as the names in a cluster do.
func (t *hostTable) detectFanOut(text string) {
	const enough = 200
	named, lines := 0, 0
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, "> \t\n`"); line == "" {
			continue
		}
		name, _, ok := fanOutName(line)
		if ok && looksLikeClusterName(name) {
			named++
		}
		if lines++; lines == enough {
			break
		}
	}
	t.fanOut = named > 0 && named*10 >= lines*8
}

func (t *hostTable) noteCommand(c *parse.Command) {
	if c.Program != "" {
		t.fannedOutBy, t.labelled = nil, false
	}
	if c.Program == "pdsh" || c.Program == "clush" || c.Program == "xdsh" {
		t.fannedOutBy, t.labelled = c, !printsHeadings(c)
	}
}

// printsHeadings reports whether a command puts the hosts' names above their output, and not before each line.
func printsHeadings(c *parse.Command) bool {
	if strings.Contains(c.Text, "dshbak") || strings.Contains(c.Text, "clubak") {
		return true
	}
	_, remote := c.Remote()
	own := strings.Fields(c.Text)
	own = own[:max(len(own)-len(strings.Fields(remote)), 0)]
	has := func(letters string) bool {
		return slices.ContainsFunc(own, func(arg string) bool {
			return arg[0] == '-' && !strings.HasPrefix(arg, "--") && strings.ContainsAny(arg, letters)
		})
	}
	return c.Program == "clush" && has("bB") && !has("L")
}

// cutFanOutName moves the name that starts a line of pdsh from its text to its host.
func (t *hostTable) cutFanOutName(p *prefix.Parts) {
	if !t.fanOut && !t.labelled || p.Host != "" || t.section.hosts != nil {
		return
	}
	if name, rest, ok := fanOutName(p.Text); ok {
		raw, quotes := p.Raw, p.Quotes
		p.Split(strings.TrimPrefix(rest, " "))
		p.Raw, p.Quotes, p.Host = raw, quotes, name
	}
}
