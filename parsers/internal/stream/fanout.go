package stream

import (
	"regexp"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

// deviceName matches the names that start a kernel's message the way a host's starts pdsh's.
var deviceName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:ib|eth|em|bond|team|br|vlan|rxe|siw|mlx|mthca|qib|hfi|qedr|irdma|i40|cxgb|ocrdma|nfs|NFS|nfsv|NFSv|md|sha|mount\.nfs|ext|EXT)\d|(?:en|ib|roce)[opsxP]\d)|_`)
})

func fanOutName(text string) (name, rest string, ok bool) {
	name, rest, ok = strings.Cut(text, ":")
	return name, rest, ok && (rest == "" || rest[0] == ' ') && prefix.IsHostName(name)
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
		if ok && (strings.ContainsAny(name, "0123456789") || roleInName(name) != "") && !deviceName().MatchString(name) {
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
		t.fannedOutBy = nil
	}
	if c.Program == "pdsh" || c.Program == "clush" || c.Program == "xdsh" {
		t.fannedOutBy = c
	}
}

// cutFanOutName moves the name that starts a line of pdsh from its text to its host.
func (t *hostTable) cutFanOutName(p *prefix.Parts) {
	if !t.fanOut && t.fannedOutBy == nil || p.Host != "" {
		return
	}
	if name, rest, ok := fanOutName(p.Text); ok {
		raw, quotes := p.Raw, p.Quotes
		p.Split(strings.TrimPrefix(rest, " "))
		p.Raw, p.Quotes, p.Host = raw, quotes, name
	}
}
