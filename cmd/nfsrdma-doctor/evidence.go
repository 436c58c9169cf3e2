package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/userfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// evidence holds the flags of every command whose facts can be handed on.
type evidence struct {
	cmd *cobra.Command
	// saveAs, hide and phrase are the flags as they were given.
	saveAs, phrase string
	hide           bool

	// judge turns facts into a report. A bundle gets the same verdict only if this adds nothing to doctor.Judge.
	judge func(...*facts.Host) *diagnosis.Report
	// destination is nil without --save.
	destination *userfile.Destination
	// redactor is nil without --redact.
	redactor *redact.Redactor
	// offline says that the facts are not this host's, whose files then stay out of the bundle.
	offline bool
	// redaction is the key with which the facts had been redacted before they came, if any.
	redaction string
}

// addEvidenceFlags takes the command's PreRunE. A command that replaces it must call prepare.
func addEvidenceFlags(cmd *cobra.Command) *evidence {
	e := addRedactFlags(cmd)
	cmd.Flags().StringVar(&e.saveAs, "save", "",
		"keep the facts, the raw sources and the report in this `file` (.tar.gz), for 'analyze'")
	return e
}

// addRedactFlags is addEvidenceFlags for a command that saves nothing.
func addRedactFlags(cmd *cobra.Command) *evidence {
	e := &evidence{cmd: cmd, judge: doctor.Judge}
	flags := cmd.Flags()
	flags.BoolVar(&e.hide, "redact", false,
		"replace host names, addresses, GUIDs, paths, users and jobs, in all that is printed or saved")
	flags.StringVar(&e.phrase, "redact-key", "",
		"redact so that all runs with this secret `phrase` agree, and can be analysed together")
	cmd.PreRunE = func(*cobra.Command, []string) error { return e.prepare(cmd.Context()) }
	return e
}

// prepare refuses bad flags, and a file that cannot be written, before the run.
func (e *evidence) prepare(ctx context.Context) (err error) {
	flags := e.cmd.Flags()
	if e.hide || flags.Changed("redact-key") {
		err = e.startRedacting()
	}
	if err == nil && flags.Changed("save") {
		err = e.findDestination(ctx, e.saveAs)
	}
	return err
}

func (e *evidence) startRedacting() error {
	flags := e.cmd.Flags()
	if e.phrase == "" && flags.Changed("redact-key") {
		return errors.New("--redact-key is empty")
	}
	if format := flags.Lookup("output"); format != nil && format.Value.String() == siteFileFormat {
		return errors.New("--redact cannot go with -o expect, whose file needs the site's real names")
	}
	e.redactor = redact.New(e.phrase)
	return nil
}

// loadSite reads a site's files, and has the facts judged by them.
func (e *evidence) loadSite(ctx context.Context, files *doctor.SiteFiles) (doctor.Site, error) {
	site, err := doctor.LoadRedactedSite(ctx, *files, e.redactor)
	e.judge = site.Judge
	return site, err
}

func (e *evidence) findDestination(ctx context.Context, name string) (err error) {
	if name == "" || strings.HasPrefix(name, "-") || strings.HasSuffix(name, "/") {
		return errors.New("--save needs the name of a file, such as client.tar.gz")
	}
	e.destination, err = userfile.FindDestination(ctx, userfile.Wish{
		Name: name, Kind: userfile.Bundle, Inputs: otherFiles(e.cmd, "save"), Offline: e.offline,
	})
	return err
}

// otherFiles returns the arguments, and the files that the flags but one name.
func otherFiles(cmd *cobra.Command, except string) []string {
	names := slices.Clone(cmd.Flags().Args())
	for _, flag := range []string{"file", "checksum", "expect", "rules", "baseline", "save", "textfile"} {
		if flag != except && cmd.Flags().Changed(flag) {
			names = append(names, cmd.Flag(flag).Value.String())
		}
	}
	return names
}

// conclude judges the hosts, prints the report, saves the bundle and returns the exit status.
func (e *evidence) conclude(out *output, hosts ...*facts.Host) error {
	status := out.conclude(e.cmd, e.report(hosts...))
	if err := e.save(hosts...); err != nil {
		return err
	}
	return status
}

// report judges the hosts. With --redact the checks see redacted facts, and so cannot tell any others.
func (e *evidence) report(hosts ...*facts.Host) *diagnosis.Report {
	redact.DropSecrets(hosts...)
	if e.redactor == nil {
		return e.judge(hosts...)
	}
	return e.judge(e.redactor.Hosts(hosts...)...)
}

// line returns a line about the hosts as it may be printed beside the report.
func (e *evidence) line(text string, about ...*facts.Host) string {
	if e.redactor != nil {
		e.redactor.Learn(about...)
		text = e.redactor.Text(text)
	}
	return render.Safe(text)
}

// save does nothing without --save. It ends whatever hangs, and works after an interrupt too.
func (e *evidence) save(hosts ...*facts.Host) error {
	if e.destination == nil {
		return nil
	}
	if len(hosts) == 0 {
		return errors.New("nothing was saved, as no facts were found")
	}
	news, err := e.write(nil, e.report(hosts...), hosts, e.rawSources(hosts[0]))
	if err == nil {
		fmt.Fprintln(e.cmd.ErrOrStderr(), news)
	}
	return err
}

// rawSources reads this host's own files, if a bundle is to hold them.
func (e *evidence) rawSources(host *facts.Host) []bundle.File {
	if e.destination == nil || e.redactor != nil || e.offline {
		return nil
	}
	return live.RawSources(context.WithoutCancel(e.cmd.Context()), host)
}

// write saves a report with its facts, and returns the line that says where. With an obstacle the
// bundle goes to the directory for temporary files, as it does if a tested host has lost its server.
func (e *evidence) write(
	obstacle error, report *diagnosis.Report, tested []*facts.Host, raw []bundle.File,
) (news string, err error) {
	ctx := context.WithoutCancel(e.cmd.Context())
	archive, err := e.pack(report, raw)
	if err != nil {
		return "", err
	}
	var saved userfile.Saved
	if obstacle == nil {
		saved, err = e.destination.Save(ctx, archive, tested)
	} else {
		saved, err = e.destination.Divert(ctx, archive, obstacle)
	}
	if err != nil {
		return "", err
	}
	return render.Safe(e.describeSaved(saved)), nil
}

// describeSaved tells where to find the bundle, with --redact too.
func (e *evidence) describeSaved(saved userfile.Saved) string {
	switch {
	case e.redactor == nil && saved.Diverted == nil:
		return "Saved " + saved.Name
	case e.redactor == nil:
		return fmt.Sprintf("Saved %s in place of %s: %v", saved.Name, e.destination.Name, saved.Diverted)
	case saved.Diverted == nil:
		return "Saved the bundle"
	}
	return fmt.Sprintf("Saved ${TMPDIR:-/tmp}/nfsrdma-doctor-%d-* in place of the file that you named: %s",
		os.Getpid(), redactMessage(saved.Diverted.Error()))
}

func (e *evidence) pack(report *diagnosis.Report, raw []bundle.File) ([]byte, error) {
	report.Version = version()
	var text, data, ticket bytes.Buffer
	err := errors.Join(
		render.Text(&text, report, render.Options{Verbose: true}),
		render.JSON(&data, report, render.Options{}),
		render.Markdown(&ticket, report, render.Options{}),
	)
	if err != nil {
		return nil, err
	}
	files := []bundle.File{
		{Name: "report.txt", Content: text.Bytes()},
		{Name: bundle.ReportName, Content: data.Bytes()},
		{Name: "report.md", Content: ticket.Bytes()},
	}
	b := bundle.Bundle{
		Version: version(), Command: e.cmd.CommandPath(), Saved: time.Now(), Redaction: e.redaction,
		Hosts: report.Facts,
	}
	if e.redactor != nil {
		b.Redaction = e.redactor.KeyID() + e.redaction
	}
	return b.Pack(append(files, raw...)...)
}
