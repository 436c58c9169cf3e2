package rules

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// InterfaceArgument returns the interface that ethtool, mlnx_qos or dcb was asked about. It is empty for another
// program, for a shell's variable, and for a line that runs the program twice.
func InterfaceArgument(c *parse.Command) string {
	at := -1
	switch c.Program {
	case "ethtool", "mlnx_qos":
		at = slices.IndexFunc(c.Args, func(arg string) bool { return arg[0] != '-' })
		if option := slices.Index(c.Args, "-i"); option >= 0 {
			at = option + 1
		}
	case "dcb":
		if keyword := slices.Index(c.Args, "dev"); keyword >= 0 {
			at = keyword + 1
		}
	}
	if at < 0 || at == len(c.Args) || strings.Contains(c.Args[at], "$") || strings.Count(c.Text, c.Program) > 1 {
		return ""
	}
	return Keep(c.Args[at])
}
