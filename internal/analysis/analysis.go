// Package analysis turns the inputs of an offline run into hosts: text, bundles and copied trees.
package analysis

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/hostcopy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// Analysis is an offline run: it reads its inputs, and touches nothing else.
type Analysis struct {
	site   doctor.Site
	walker input.Walker

	// Each input is plain text, a part of a copy of a host, or a bundle.
	text    *parsers.Reader
	copies  hostcopy.Finder
	bundles []*bundle.Bundle

	// unread describes the inputs that were left out, whole or in part.
	unread      []string
	interrupted bool
	// redactions lists the keys with which the inputs were redacted, "" for real names.
	redactions []string
}

// New returns an analysis for which the argument "-" reads stdin.
func New(site doctor.Site, stdin io.Reader) *Analysis {
	a := &Analysis{site: site, text: site.Rules.NewReader(), copies: hostcopy.Finder{Rules: site.Rules}}
	a.walker.Stdin, a.walker.Visit, a.walker.Skipped = stdin, a.read, a.skip
	a.walker.Whole, a.walker.Sift = bundle.Starts, a.copies.Sift
	return a
}

// Progress may be called during Read.
func (a *Analysis) Progress() (read, total int64) { return a.walker.Progress() }

// Read returns the hosts in the inputs. If it is interrupted, it returns what it has read.
func (a *Analysis) Read(ctx context.Context, inputs []string) ([]*facts.Host, error) {
	defer a.copies.Close()
	for _, name := range inputs {
		err := a.walker.Walk(ctx, name)
		if a.interrupted = ctx.Err() != nil; a.interrupted {
			a.skip(name, errors.New("interrupted"))
			break
		}
		if err != nil {
			return nil, err
		}
	}
	return a.withBundles(a.copies.Hosts(context.WithoutCancel(ctx), live.ObserveCopy, a.text.Hosts())), nil
}

// Judge judges the hosts that Read returned together, or their redacted copies.
func (a *Analysis) Judge(hosts ...*facts.Host) *diagnosis.Report {
	report := a.site.Judge(hosts...)
	wasLive := slices.ContainsFunc(hosts, func(h *facts.Host) bool { return h.Run != nil })
	if report.Verdict.Status == diagnosis.StatusUnknown && !wasLive {
		report.CannotTell(whatToCollect)
	}
	if a.interrupted {
		report.CannotTell("Interrupted before the end of the input; nothing was wrong up to there")
	}
	report.Notice = a.notice()
	return report
}

const whatToCollect = "Nothing in this input tells how NFS over RDMA is doing. On the client and on the server, collect " +
	"the failing command with its output, and:  dmesg; uname -r; ibstat; ibv_devinfo; rdma link; ip addr; nfsstat -m; " +
	"cat /proc/self/mountstats /proc/fs/nfsd/portlist"

// read turns one file into facts.
func (a *Analysis) read(f input.File) error {
	taken, err := a.readBundle(&f)
	if taken {
		return err // a part of a bundle could give another verdict than the whole
	}
	if taken, err = a.copies.Read(f); !taken {
		err = a.text.Read(f.Name, "", f)
	}
	if errors.Is(err, input.ErrDamaged) {
		a.skip(f.Name, err)
		return nil
	}
	return err
}

func (a *Analysis) skip(name string, reason error) {
	a.unread = append(a.unread, fmt.Sprintf("%s: %v", name, reason))
}

func (a *Analysis) notice() string {
	const few = 3
	var notices []string
	if len(a.redactions) > 1 {
		notices = append(notices, notJoined)
	}
	if len(a.unread) > 0 {
		notice := "Not read, or not to the end: " + strings.Join(a.unread[:min(few, len(a.unread))], "; ")
		if more := len(a.unread) - few; more > 0 {
			notice += fmt.Sprintf("; and %d more", more)
		}
		notices = append(notices, notice)
	}
	return strings.Join(notices, ". ")
}
