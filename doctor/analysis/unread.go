package analysis

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/text"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
)

// mostNamed bounds the unread files that a report names. Further ones are counted.
const mostNamed = 100

var (
	errInterrupted = errors.New("the run was interrupted before its end")
	errReport      = errors.New("it is a report of nfsrdma-doctor, and holds no facts to judge")
	// errNoEvidence is for a file that is known to hold nothing for us, so the verdict may be ok without it.
	errNoEvidence = errors.New("it is no text")
)

// unread collects the inputs that were left out, whole or in part.
type unread struct {
	needed, harmless []facts.Gap
	further          int
}

func (u *unread) add(name string, reason error) {
	gap := facts.Gap{What: name, Reason: reason.Error(), Advice: adviceFor(reason), Asked: true}
	switch {
	case errors.Is(reason, errNoEvidence):
		if len(u.harmless) < mostNamed {
			u.harmless = append(u.harmless, facts.Gap{What: name, Reason: gap.Reason})
		}
	case len(u.needed) < mostNamed:
		u.needed = append(u.needed, gap)
	default:
		u.further++
	}
}

func adviceFor(reason error) string {
	switch {
	case errors.Is(reason, errInterrupted):
		return "Run it again, to the end"
	case errors.Is(reason, errReport):
		return "Give the bundle that --save writes, or the logs themselves. Reports are for:  nfsrdma-doctor fleet REPORT"
	case errors.Is(reason, input.ErrDamaged), errors.Is(reason, bundle.ErrDamaged):
		return "Copy it again from where it was made"
	}
	return "Give it in a form that can be read, or leave it out if it does not matter"
}

// addTo records the gaps with the first host, so that a saved bundle keeps them.
func (u *unread) addTo(hosts []*facts.Host) []*facts.Host {
	gaps := slices.Concat(u.needed, u.harmless)
	if u.further > 0 {
		what := fmt.Sprintf("%d more files", u.further)
		gaps = append(gaps, facts.Gap{What: what, Reason: "they could not be read either", Asked: true})
	}
	if len(hosts) == 0 && len(gaps) > 0 {
		hosts = []*facts.Host{{}}
	}
	if len(hosts) > 0 {
		hosts[0].Gaps = append(gaps, hosts[0].Gaps...)
	}
	return hosts
}

// unreadNotice names the first few inputs that were not read whole, or is empty.
func unreadNotice(hosts []*facts.Host) string {
	const few = 3
	var inputs []string
	for _, host := range hosts {
		for _, gap := range host.Gaps {
			switch {
			case gap.Layer != "", gap.What == windowGap:
			case gap.Asked: // The verdict gives the reason.
				inputs = append(inputs, gap.What)
			default:
				inputs = append(inputs, gap.What+": "+gap.Reason)
			}
		}
	}
	if len(inputs) == 0 {
		return ""
	}
	if len(inputs) > few {
		inputs = append(inputs[:few], fmt.Sprintf("and %d more", len(inputs)-few))
	}
	return "Not read, or not to the end: " + strings.Join(inputs, "; ")
}

// noEvidence matches the binary files that lie about in a ticket's folder or in /var/log: pictures,
// what desktops and editors leave, and the records of logins.
var noEvidence = lazy.Regexp(`(?i)\.(?:png|jpe?g|gif|webp|heic|swp)$|` +
	`(?:^|:)(?:\._.*|\.DS_Store|Thumbs\.db|[bw]tmp(?:[-.].*)?|(?:last|fail|tally)log)$`)

func holdsNoEvidence(f input.File) bool {
	return f.Found && noEvidence().MatchString(path.Base(f.Name))
}

// reportStart matches the start of -o json: alone or in a list, behind the labels of clush or pdsh,
// or with its keys sorted.
var reportStart = sync.OnceValue(func() *regexp.Regexp {
	const gap = `(?:\s|[\w.-]+: )*`
	return regexp.MustCompile(`^` + gap + `(?:\[\s*)?\{` + gap +
		`(?:"schema":\s*\d+,` + gap + `"(?:version|host|time|verdict)"|"checks":\s*\[\s*\{\s*"code")`)
})

// isReport keeps the log lines that a report quotes from being judged out of their context.
func isReport(f input.File) bool {
	head, _ := text.Decode(f.Head) // what is no text does not match
	return reportStart().Match(head)
}
