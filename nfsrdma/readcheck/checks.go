// Package readcheck judges what reading a file back showed.
package readcheck

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
)

// Checks returns the checks of facts.Verification.
func Checks() []diagnosis.Check {
	return []diagnosis.Check{
		{For: condition.NotResponding, Run: onVerification(verified.checkHang)},
		{For: condition.DataFrozen, Run: onVerification(verified.checkEarlierWrite)},
		{For: condition.ClientReadError, Run: onVerification(verified.checkReadErrors)},
		{For: condition.DataCorrupt, Run: onVerification(verified.checkWrongBytes)},
		{For: condition.ServerWrongBytes, Run: onVerification(verified.checkServerTransport)},
		{For: condition.IOError, Run: onVerification(verified.checkFailedCall)},
		{For: condition.PermissionDenied, Run: onVerification(verified.checkDenial)},
		{For: condition.IDMapping, Run: onVerification(verified.checkOwner)},
		{For: condition.ChecksumMismatch, Run: onVerification(verified.checkChecksum)},
		{For: condition.DataFull, Run: onVerification(verified.checkSpace)},
		{For: condition.ScratchLeft, Run: onVerification(verified.checkLeftFile)},
		{For: condition.ContentUnknown, Run: onVerification(verified.checkCoverage)},
		{For: condition.DiskUntested, Run: onVerification(verified.checkDiskCoverage)},
	}
}

// Linux's numbers, whichever system judges the facts.
const (
	errnoPermission = 1
	errnoIO         = 5
	errnoAccess     = 13
	errnoRefused    = 111
	errnoStale      = 116
	errnoQuota      = 122
)

// verified is a pass over a target whose verification has begun.
type verified struct {
	*diagnosis.Pass
	*facts.Verification
}

func onVerification(judge func(verified)) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		if p.Target != nil && p.Target.Verification != nil {
			judge(verified{p, p.Target.Verification})
		}
	}
}

// report adds the names that all advice about a verification may use.
func (v verified) report(s diagnosis.Sighting) {
	testFile := path.Join(v.directory(), "pattern.test")
	names := diagnosis.Names{
		"subject": v.subject(), "stored_subject": v.asStored(v.subject()),
		"test_file": testFile, "stored_test_file": v.asStored(testFile),
		"directory": v.directory(), "stored_file": v.asStored(v.File), "stored_mount": v.asStored(v.Target.Name),
		"kernel": v.Host.System.Kernel,
	}
	if v.local() {
		names["local"] = true
	} else if !v.overRDMA() {
		names["over_tcp"] = true
	}
	maps.Copy(names, s.Names)
	s.Names = names
	v.Report(s)
}

// local reports whether the file is on this host's own storage.
func (v verified) local() bool { return v.Target.Mount == nil }

func (v verified) overRDMA() bool { return !v.local() && v.Target.Mount.OverRDMA() }

func (v verified) server() string {
	if v.Target.Address.IsValid() {
		return v.Target.Address.String()
	}
	return cmp.Or(v.Target.Server, "the server")
}

// storageSide is where the file's disk is.
func (v verified) storageSide() diagnosis.Side {
	if v.local() && v.Host.Server == nil {
		return diagnosis.UnknownSide
	}
	return diagnosis.Server
}

// fileName names the file in a sentence.
func (v verified) fileName() string {
	if v.Origin == facts.FileScratch {
		return "a scratch file in " + path.Dir(v.File)
	}
	return v.File
}

// asStored is a path as the host that stores it most likely spells it.
func (v verified) asStored(name string) string {
	if mount := v.Target.Mount; mount != nil {
		name = path.Join(mount.Export, strings.TrimPrefix(name, mount.MountPoint))
	}
	return name
}

// directory holds the file, or is where one was to be written.
func (v verified) directory() string {
	if file := cmp.Or(v.File, v.LeftFile); file != "" {
		return path.Dir(file)
	}
	return v.Target.Name
}

// subject is the argument that repeats the verification.
func (v verified) subject() string {
	if v.Origin == facts.FileGiven || v.Origin == facts.FileFound || v.Origin == facts.FileCreated && v.Failed == nil {
		return v.File
	}
	return v.directory()
}

func line(format string, args ...any) facts.Source {
	return facts.Source{Name: "verification", Text: fmt.Sprintf(format, args...)}
}

var errorCounters = []string{
	"connect_count", "bad_xids", "bad_reply_count", "short_reads", "READ.errors", "WRITE.errors", "COMMIT.errors",
}

// circumstances quotes the counters that rose, and what the kernel logged, during the run.
func (v verified) circumstances() []facts.Source {
	var evidence []facts.Source
	troubles := facts.Counters{}
	for _, name := range errorCounters {
		if n := v.MountChanges[name]; n > 0 {
			troubles[name] = n
		}
	}
	if len(troubles) > 0 {
		evidence = append(evidence, line("the mount's counters meanwhile: %s", counters.DescribeChanges(troubles)))
	}
	if risen := counters.Troubles(v.PortChanges); len(risen) > 0 {
		evidence = append(evidence, line("the port's counters meanwhile: %s", counters.DescribeChanges(risen)))
	}
	const enough = 5
	for _, event := range v.Host.Log.Events {
		if v.Host.Run == nil || len(event.Samples) == 0 || len(evidence) == enough {
			continue
		}
		if since, known := event.Last.Sub(v.Host.Run.Started); known && since >= 0 {
			evidence = append(evidence, event.Samples[len(event.Samples)-1])
		}
	}
	return evidence
}
