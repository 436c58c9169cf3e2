// Package adapters parses what the RDMA tools list: devices, ports, GIDs, counters and the fabric's links.
package adapters

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// The limits on what is kept of one host.
const (
	maxDevices = parse.MaxDevices
	maxPorts   = parse.MaxPorts
	maxGIDs    = parse.MaxGIDs
)

// Formats returns the kinds of text that this package reads.
func Formats() []parse.Format {
	return []parse.Format{
		listingFormat(), mlxlinkFormat(), rowsFormat(), verbsListFormat(), countersFormat(), linksFormat(), routeFormat(),
	}
}

// deviceOf returns the last device of that name: earlier ones belong to other machines.
func deviceOf(host *facts.Host, name string, source facts.Source) *facts.Device {
	return rules.Entry(&host.Devices, maxDevices, facts.Device{Name: name, Source: source}, func(d *facts.Device) bool {
		return d.Name == name
	})
}

func portOf(d *facts.Device, number int, source facts.Source) *facts.Port {
	return rules.Entry(&d.Ports, maxPorts, facts.Port{Number: number, Source: source}, func(p *facts.Port) bool {
		return p.Number == number
	})
}

// namedPort returns the port that the first two groups of a match name.
func namedPort(host *facts.Host, m rules.Match) *facts.Port {
	return portOf(deviceOf(host, m.Group(1), m.Source()), m.Int(2), m.Source())
}

func logicalState(word string) facts.PortState {
	for _, state := range []facts.PortState{facts.PortDown, facts.PortInit, facts.PortArmed, facts.PortActive} {
		if strings.HasPrefix(strings.ToUpper(word), string(state)) {
			return state
		}
	}
	return ""
}

// physicalState turns any program's spelling into that of sysfs.
func physicalState(word string) string {
	word = strings.ToLower(strings.NewReplacer("_", "", " ", "").Replace(word))
	if strings.Contains(word, "train") || strings.HasPrefix(word, "portconf") {
		return "PortConfigurationTraining"
	}
	for _, state := range []string{"Sleep", "Polling", "Disabled", "LinkUp", "LinkErrorRecovery"} {
		if strings.EqualFold(word, state) {
			return state
		}
	}
	return ""
}

func linkLayer(word string) string {
	if word == facts.LinkEthernet {
		return word
	}
	return facts.LinkInfiniBand
}

// guid writes a GUID as ibstat does.
func guid(text string) string {
	return "0x" + strings.ReplaceAll(strings.TrimPrefix(text, "0x"), ":", "")
}

// listsAllDevices reports whether a command prints something for every device that the kernel has.
func listsAllDevices(c *parse.Command) bool {
	operands := slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	switch c.Program {
	case "ibstat", "ibstatus":
		return len(operands) == 0
	case "rdma":
		return slices.Contains([]string{"link", "link show", "link list", "dev", "dev show"},
			strings.Join(operands, " "))
	case "ls":
		return len(operands) == 1 && strings.TrimSuffix(operands[0], "/") == "/sys/class/infiniband"
	}
	return false
}

// noteNoDevices records that such a command printed nothing.
func noteNoDevices(host *facts.Host, c *parse.Command) {
	if listsAllDevices(c) {
		source := c.Source
		source.Text += "  (no output)"
		host.DeviceList = &source
	}
}
