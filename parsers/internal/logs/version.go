package logs

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

var versionKeywords = []string{"Linux version ", "Not tainted ", "Tainted: ", " SMP ", "Kernel: Linux "}

const release = `(\d\.\d+\.\d+[\w.+~-]*)`

var (
	versionInLine = lazy.Regexp(`(?:Linux version|Not tainted|Tainted: [A-Z -]+|^Linux \S+|Kernel: Linux) +` + release)
	versionAlone  = lazy.Regexp(`^(?:Linux )?` + release)
)

// versionParser finds the kernel's release in the boot banner, in an oops, and in uname's output.
type versionParser struct {
	host *facts.Host
	// at is when the release was logged. The latest counts, in whatever order the lines come.
	at facts.Moment
}

func (p *versionParser) Feed(l *parse.Line) bool {
	if l.Prompt {
		return l.Command.Program == "uname"
	}
	match := versionInLine().FindStringSubmatch(l.Wrapped)
	if match == nil && l.Command.Program == "uname" {
		match = versionAlone().FindStringSubmatch(l.Text)
	}
	if match == nil {
		return false
	}
	at := facts.Moment{Wall: l.At().Wall}
	since, _ := at.Sub(p.at)
	if since >= 0 {
		p.at = at
		p.host.System.Kernel, p.host.System.KernelSource = strings.Clone(match[1]), l.Source()
	}
	return false
}

func (*versionParser) Finish() {}
