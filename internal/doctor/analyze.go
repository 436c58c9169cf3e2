package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// Analysis is an offline run: it reads text, and touches nothing else.
type Analysis struct {
	site   Site
	walker input.Walker
	text   *parsers.Reader
	// unread describes the inputs that were left out, whole or in part.
	unread []string
}

// NewAnalysis returns an analysis for which the argument "-" reads stdin.
func NewAnalysis(site Site, stdin io.Reader) *Analysis {
	a := &Analysis{site: site, text: site.Rules.NewReader()}
	a.walker.Stdin, a.walker.Visit, a.walker.Skipped = stdin, a.read, a.skip
	return a
}

// Progress may be called during Run.
func (a *Analysis) Progress() (read, total int64) { return a.walker.Progress() }

// Run reads the inputs and judges them together. An interrupted run reports on what it has read.
func (a *Analysis) Run(ctx context.Context, inputs []string) (*diagnosis.Report, error) {
	for _, name := range inputs {
		err := a.walker.Walk(ctx, name)
		if ctx.Err() != nil {
			a.skip(name, errors.New("interrupted"))
			break
		}
		if err != nil {
			return nil, err
		}
	}
	report := a.site.Judge(a.hosts()...)
	if report.Verdict.Status == diagnosis.StatusUnknown {
		report.CannotTell(whatToCollect)
	}
	if len(a.unread) > 0 {
		report.Notice = a.notice()
	}
	if ctx.Err() != nil {
		report.CannotTell("Interrupted before the end of the input; nothing was wrong up to there")
	}
	return report, nil
}

const whatToCollect = "Nothing in this input tells how NFS over RDMA is doing. On the client and on the server, collect " +
	"the failing command with its output, and:  dmesg; uname -r; ibstat; ibv_devinfo; rdma link; ip addr; nfsstat -m; " +
	"cat /proc/self/mountstats /proc/fs/nfsd/portlist"

// read turns one file into facts. Files that are not plain text to parse, such as a saved bundle
// or the sysfs tree in a sos archive, are told apart here, and their hosts added in hosts.
func (a *Analysis) read(f input.File) error {
	err := a.text.Read(f.Name, "", f)
	if errors.Is(err, input.ErrDamaged) {
		a.skip(f.Name, err)
		return nil
	}
	return err
}

func (a *Analysis) hosts() []*facts.Host { return a.text.Hosts() }

func (a *Analysis) skip(name string, reason error) {
	a.unread = append(a.unread, fmt.Sprintf("%s: %v", name, reason))
}

func (a *Analysis) notice() string {
	const few = 3
	notice := "Not read, or not to the end: " + strings.Join(a.unread[:min(few, len(a.unread))], "; ")
	if more := len(a.unread) - few; more > 0 {
		notice += fmt.Sprintf("; and %d more", more)
	}
	return notice
}
