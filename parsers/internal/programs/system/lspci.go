package system

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

const pciAddress = `((?:[0-9a-f]{4,5}:)?[0-9a-f]{2}:[0-9a-f]{2}\.[0-7])`

var rdmaAdapter = lazy.Regexp(
	`(?i)Mellanox|ConnectX|InfiniBand|Omni-Path|RDMA|BCM57[456]\d\d|\bE810|\bX722|Chelsio|FastLinQ`)

// pciList reads lspci, with any number of -v and with -k.
type pciList struct {
	host    *facts.Host
	command *parse.Command

	function facts.PCIDevice
	// foreign says that the function is no RDMA adapter. Graphics cards and bridges lower their links when idle.
	foreign bool
	// unbound is set between a function's heading and its driver, for lspci names none if none is bound.
	unbound bool
	// bare holds the links that were shown without a heading.
	bare []facts.PCIDevice
}

func lspciFormat() parse.Format {
	const link = ` (?:Port #\d+, )?Speed ([\d.]+) ?GT/s(?: \((\w+)\))?, Width x(\d+)(?: \((\w+)\))?`
	return rules.Grammar[*pciList]{
		Name:     "lspci",
		Commands: []string{"lspci"},
		Start:    func(h *facts.Host, c *parse.Command) *pciList { return &pciList{host: h, command: c} },
		Rules: []rules.Rule[*pciList]{
			{
				Pattern: `(?:^| )` + pciAddress + ` ([A-Z][\w /+-]{2,40}?)(?: \[[0-9a-f]{4}\])?: ([^(]{1,120}?)(?: \(rev (\w\w)\)| \(prog-if| Subsystem:|$)`,
				Keys:    []string{": "}, Wakes: []string{
					" controller: ", " controller [0", "InfiniBand: ", " bridge: ",
				}, Do: (*pciList).heading,
			},
			{Pattern: `(?:` + pciAddress + `:? )?LnkCap:` + link, Keys: []string{"LnkCap:"},
				Do: func(l *pciList, m rules.Match) {
					l.current(m, l.function.MaxLink).MaxLink = facts.PCIeLink{
						Speed: m.Float(2), Width: m.Int(4), Source: m.Source(),
					}
				}},
			{Pattern: `(?:` + pciAddress + `:? )?LnkSta:` + link, Keys: []string{"LnkSta:"},
				Do: func(l *pciList, m rules.Match) {
					l.current(m, l.function.Link).Link = facts.PCIeLink{
						Speed: m.Float(2), Width: m.Int(4), Downgraded: m.Group(3) == "downgraded" ||
							m.Group(5) == "downgraded", Source: m.Source(),
					}
				}},
			{Pattern: `Kernel driver in use: ([\w-]+)`, Inside: true, Do: func(l *pciList, m rules.Match) {
				l.function.Driver, l.unbound = new(m.Group(1)), false
			}},
			{Pattern: `Kernel modules: `, Inside: true, Do: func(l *pciList, _ rules.Match) {
				// grep may have taken out the line that names the driver.
				if text := l.command.Text; l.unbound &&
					(!l.command.Piped || strings.Contains(text, "-A") || strings.Contains(text, "less")) {
					l.function.Driver = new("")
				}
			}},
			{Pattern: `Unknown header type 7f`, Inside: true,
				Do: func(l *pciList, m rules.Match) { l.function.Unreadable = new(m.Source()) }},
			{Pattern: `\b(?:Capabilities: \[|[A-Z]\w+(?:Cap|Ctl|Sta|Msk)\d?: |Region \d: |\[\w\w\] )`,
				Keys: []string{": ", "] "}, Inside: true},
		},
		End: (*pciList).end,
	}.Format()
}

func (l *pciList) heading(m rules.Match) {
	l.commit()
	class, description := m.Group(2), m.Group(3)
	l.function = facts.PCIDevice{
		Address: withDomain(m.Group(1)), Description: description, VirtualFunction: strings.Contains(description,
			"Virtual Function"), Source: m.Source(),
	}
	if m.Group(4) == "ff" {
		l.function.Unreadable = new(m.Source())
	}
	networking := slices.ContainsFunc([]string{"ethernet", "network", "infiniband", "fabric"}, func(word string) bool {
		return strings.HasPrefix(strings.ToLower(class), word)
	})
	l.foreign, l.unbound = !networking || !rdmaAdapter().MatchString(class+description), true
}

// current returns the function that a link belongs to, which is a new one if this line has been seen for the last.
func (l *pciList) current(m rules.Match, seen facts.PCIeLink) *facts.PCIDevice {
	if seen.Speed != 0 || m.Group(1) != "" && withDomain(m.Group(1)) != l.function.Address {
		l.commit()
	}
	if l.function.Source == (facts.Source{}) {
		l.function.Address, l.function.Source = withDomain(m.Group(1)), m.Source()
	}
	return &l.function
}

func (l *pciList) commit() {
	switch {
	case l.function.Source == (facts.Source{}), l.foreign:
	case l.function.Description == "":
		rules.Append(&l.bare, mostBare+1, l.function)
	default:
		l.keep(l.function)
	}
	l.function, l.foreign, l.unbound = facts.PCIDevice{}, false, false
}

// mostBare is how many nameless links can be taken for adapters' own. More are a whole machine's.
const mostBare = 8

func (l *pciList) end() {
	l.commit()
	selected := slices.ContainsFunc(l.command.Args, func(arg string) bool {
		return arg[0] == '-' && strings.ContainsAny(arg, "sd")
	})
	if len(l.bare) <= mostBare &&
		(l.command.Program != "lspci" || selected || rdmaAdapter().MatchString(l.command.Text)) {
		for _, function := range l.bare {
			l.keep(function)
		}
	}
}

func (l *pciList) keep(seen facts.PCIDevice) {
	const most = 256
	known := rules.Entry(&l.host.PCI, most, seen, func(f *facts.PCIDevice) bool {
		return seen.Address != "" && f.Address == seen.Address
	})
	rules.Update(&known.Description, seen.Description)
	rules.Update(&known.Driver, seen.Driver)
	rules.Update(&known.Link, seen.Link)
	rules.Update(&known.MaxLink, seen.MaxLink)
	rules.Update(&known.Unreadable, seen.Unreadable)
}

func withDomain(address string) string {
	if strings.Count(address, ":") == 1 {
		return "0000:" + address
	}
	return address
}
