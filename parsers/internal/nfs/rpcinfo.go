package nfs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// rpcinfoParser reads the tables of rpcinfo, rpcinfo -p and rpcinfo -s, which all start with the
// program's number.
type rpcinfoParser struct {
	host *facts.Host
	open *facts.RPCListing
}

func (p *rpcinfoParser) Feed(l *parse.Line) bool {
	first, _, _ := strings.Cut(l.Text, " ")
	program, err := strconv.Atoi(first)
	switch {
	case !l.Prompt && strings.HasPrefix(l.Text, "program vers"):
		p.Finish()
		if !l.Command.Piped {
			p.open = &facts.RPCListing{Server: askedHost(l.Command), Source: l.Source()}
		}
	case p.open != nil && !l.Prompt && err == nil:
		if !slices.Contains(p.open.Programs, program) && len(p.open.Programs) < mostKept {
			p.open.Programs = append(p.open.Programs, program)
		}
	default:
		p.Finish()
	}
	return p.open != nil
}

func askedHost(c *parse.Command) string {
	if c.Program != "rpcinfo" || len(c.Args) == 0 {
		return ""
	}
	if last := c.Args[len(c.Args)-1]; last[0] != '-' && last != "localhost" && last != "127.0.0.1" {
		return last
	}
	return ""
}

func (p *rpcinfoParser) Finish() {
	if listings := &p.host.Client.Listings; p.open != nil && p.open.Programs != nil && len(*listings) < mostKept {
		*listings = append(*listings, *p.open)
	}
	p.open = nil
}
