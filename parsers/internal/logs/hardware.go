package logs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

const (
	bootBanner  = "Linux version "
	commandLine = "Kernel command line: "
)

var hardwareKeywords = []string{bootBanner, commandLine, "] type 00 class"}

var foundFunction = lazy.Regexp(
	`^pci ([0-9a-f:]{10,11}\.[0-7]): \[([0-9a-f]{4}):([0-9a-f]{4})\] type 00 class 0x([0-9a-f]{4})`)

// hardwareParser notes that a log holds the kernel's start, and the PCI functions that the kernel found.
type hardwareParser struct{ log *facts.Log }

func (p hardwareParser) Feed(l *parse.Line) bool {
	// Without a log's prefix, the banner is the content of /proc/version.
	if strings.HasPrefix(l.Text, commandLine) || l.Program == "kernel" && strings.HasPrefix(l.Text, bootBanner) {
		p.log.FromBoot = true
	}
	if match := foundFunction().FindStringSubmatch(l.Wrapped); match != nil {
		p.add(facts.LoggedFunction{
			Address: strings.Clone(match[1]),
			Vendor:  hexNumber(match[2]), Device: hexNumber(match[3]), Class: hexNumber(match[4]),
		})
	}
	return false
}

func (hardwareParser) Finish() {}

// add may leave a function out, since one that is not listed only counts as unknown.
func (p hardwareParser) add(found facts.LoggedFunction) {
	const most = 256
	const bridge, systemPeripheral, signalProcessing, instrumentation, unassigned = 0x06, 0x08, 0x11, 0x13, 0xff
	i := slices.IndexFunc(p.log.Functions, func(f facts.LoggedFunction) bool { return f.Address == found.Address })
	switch {
	case slices.Contains([]int{bridge, systemPeripheral, signalProcessing, instrumentation, unassigned},
		found.Class>>8):
	case i >= 0:
		p.log.Functions[i] = found
	case len(p.log.Functions) < most:
		p.log.Functions = append(p.log.Functions, found)
	}
}

// hexNumber reads four digits that a pattern has matched.
func hexNumber(digits string) int {
	value, _ := strconv.ParseUint(digits, 16, 16)
	return int(value)
}
