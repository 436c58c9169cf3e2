// Package analysis turns the inputs of an offline run into hosts: text, bundles and copied trees.
package analysis

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/hostcopy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/text"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
)

// Analysis is an offline run: it reads its inputs, and touches nothing else.
type Analysis struct {
	// Window may be set before Read.
	Window Window

	site   doctor.Site
	walker input.Walker

	// Each input is plain text, a part of a copy of a host, or a bundle.
	text         *parsers.Reader
	copies       hostcopy.Finder
	bundles      []*bundle.Bundle
	bundledHosts int

	unread unread
	// redactions lists the keys with which the inputs were redacted, "" for real names.
	redactions []string
}

// New returns an analysis for which the argument "-" reads stdin.
func New(site doctor.Site, stdin io.Reader) *Analysis {
	a := &Analysis{site: site, text: site.Rules.NewReader()}
	a.copies.Rules, a.copies.Budget, a.copies.Skipped = site.Rules, &a.walker.Budget, a.unread.add
	a.walker.Stdin, a.walker.Visit, a.walker.Skipped = stdin, a.read, a.unread.add
	a.walker.Whole, a.walker.Sift = bundle.Starts, a.copies.Sift
	return a
}

// Progress may be called during Read.
func (a *Analysis) Progress() (read, total int64) { return a.walker.Progress() }

// Read returns the hosts in the inputs. If it is interrupted, it returns what it has read.
func (a *Analysis) Read(ctx context.Context, inputs []string) ([]*facts.Host, error) {
	defer a.Close()
	for _, name := range inputs {
		err := a.walker.Walk(ctx, name)
		if name == input.Stdin {
			name = "stdin"
		}
		if ctx.Err() != nil {
			a.unread.add(name, errInterrupted)
			break
		}
		if errors.Is(err, input.ErrDamaged) || errors.Is(err, errReport) {
			a.unread.add(name, errors.Unwrap(err))
		} else if err != nil {
			return nil, err
		}
	}
	hosts := a.withBundles(a.copies.Hosts(context.WithoutCancel(ctx), live.ObserveCopy, a.text.Hosts()))
	if len(hosts) > bundle.MaxHosts {
		return nil, errHosts
	}
	a.unread.needed = append(a.unread.needed, a.Window.apply(hosts)...)
	return a.unread.addTo(withQuotes(hosts, a.text.Quotes())), nil
}

// Close removes the temporary folder. Read does so itself, so this is for one that has not returned.
func (a *Analysis) Close() { a.copies.Close() }

// Judge judges the hosts that Read returned together, or their redacted copies.
func (a *Analysis) Judge(hosts ...*facts.Host) *diagnosis.Report {
	report := a.site.Judge(hosts...)
	report.Notice = strings.TrimSpace(report.Notice + " " + a.notice(hosts))
	return report
}

// read turns one file into facts.
func (a *Analysis) read(f input.File) error {
	switch {
	case f.Found && bundle.Beside(f.Name):
		return nil
	case holdsNoEvidence(f):
		return errNoEvidence
	case isReport(f):
		return errReport
	}
	taken, err := a.readBundle(&f)
	if !taken {
		f.Reader = &startCharger{from: f.Reader, budget: &a.walker.Budget}
		err = a.readText(f)
	}
	return cmp.Or(a.checkLimits(), err)
}

func (a *Analysis) readText(f input.File) error {
	inCopy, err := a.copies.Read(f)
	if !inCopy {
		return a.text.ReadFile(f.Name, f)
	}
	// A copied tree may well hold programs and databases.
	if errors.Is(err, text.ErrBinary) && !strings.Contains(f.Name, "/sos_") && !strings.Contains(f.Name, "/var/log/") {
		return errNoEvidence
	}
	return err
}

func (a *Analysis) notice(hosts []*facts.Host) string {
	var notices []string
	if len(a.redactions) > 1 {
		notices = append(notices, notJoined)
	}
	if notice := unreadNotice(hosts); notice != "" {
		notices = append(notices, notice)
	}
	return strings.Join(notices, ". ")
}
