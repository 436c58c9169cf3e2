package nfs

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

func (p *mountParser) command(l *parse.Line) {
	if strings.HasPrefix(l.Command.Program, "mount") && !p.typedCommand(l.Command, l) {
		p.typedCommand(parse.NewCommand(l.Wrapped, facts.Source{}), l)
	}
}

// typedCommand reads "mount -o OPTIONS SERVER:/EXPORT PATH", with its arguments in any order.
func (p *mountParser) typedCommand(c *parse.Command, l *parse.Line) bool {
	var options, operands []string
	for i := 0; i < len(c.Args); i++ {
		switch arg := strings.Trim(parse.Unquote(c.Args[i]), `'"\ `); {
		case arg == "":
		case (arg == "--options" || arg[0] == '-' && len(arg) <= 4 && strings.HasSuffix(arg, "o")) && i+1 < len(c.Args):
			i++
			options = append(options, strings.Trim(c.Args[i], `'"`))
		case arg == "-t" || arg == "--types":
			i++
		case strings.HasPrefix(arg, "-o"), strings.HasPrefix(arg, "--options="):
			options = append(options, strings.TrimPrefix(strings.TrimPrefix(arg, "--options="), "-o"))
		case arg[0] != '-':
			operands = append(operands, arg)
		}
	}
	if len(operands) < 2 {
		return false
	}
	r, ok := nfstext.NewRequest(operands[0], operands[1], strings.Join(options, ","), facts.Source{})
	if !ok {
		return false
	}
	if p.typed == nil {
		p.typed = map[string]facts.MountRequest{}
	}
	if r = p.request(r, l); len(p.typed) < mostKept {
		p.typed[r.MountPoint] = r
	}
	return true
}

func (p *mountParser) request(r facts.MountRequest, l *parse.Line) facts.MountRequest {
	r.Source = l.Source()
	if requests := &p.host.Client.Requests; hasRoom(p.host, "fstab lines and mount commands", len(*requests)) {
		*requests = append(*requests, r)
	}
	return r
}

// triedOptions takes the two addresses from what mount -v prints about the command before.
func (p *mountParser) triedOptions(text string) {
	requests := p.host.Client.Requests
	if len(requests) == 0 {
		return
	}
	list, _, _ := strings.Cut(text, "'")
	tried := nfstext.Options(list)
	for _, name := range []string{"addr", "clientaddr"} {
		if tried[name] != "" {
			requests[len(requests)-1].Options[name] = tried[name]
		}
	}
}
