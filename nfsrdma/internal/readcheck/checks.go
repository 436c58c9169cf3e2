// Package readcheck judges what reading a file back showed.
package readcheck

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/counters"
)

// Checks returns the checks of facts.Verification.
func Checks() []diagnosis.Check {
	return []diagnosis.Check{
		largeTransfersHang,
		clientReadError, clientWrongBytes, serverWrongBytes,
		mountHangs, serverDefers, staleHandle, accessDenied, callFailed,
		serverIOError, corrupt, checksumMismatch, full, frozen, scratchLeft, contentUnknown, diskUntested,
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

// onStorageHost starts a step of a fix.
func (v verified) onStorageHost() string {
	if v.local() {
		return "On this host"
	}
	return "On the server"
}

// fileName names the file in a sentence.
func (v verified) fileName() string {
	if v.Origin == facts.FileScratch {
		return "a scratch file in " + path.Dir(v.File)
	}
	return v.File
}

// atStorage is a path as the server most likely spells it, as a word of a command.
func (v verified) atStorage(name string) string {
	if mount := v.Target.Mount; mount != nil {
		name = path.Join(mount.Export, strings.TrimPrefix(name, mount.MountPoint))
	}
	return diagnosis.Shell(name)
}

// directory holds the file, or is where one was to be written.
func (v verified) directory() string {
	if file := cmp.Or(v.File, v.LeftFile); file != "" {
		return path.Dir(file)
	}
	return v.Target.Name
}

// separateWritesFromReads is the test that leaves the mount's write path out.
func (v verified) separateWritesFromReads() []string {
	file := path.Join(v.directory(), "pattern.test")
	return []string{
		"Write a known file on the server's own disk, which also reads it back there:  nfsrdma-doctor verify --create " + v.atStorage(file) + " --size 1GiB",
		"Then read it here; if both pass, the fault is in writing through the mount:  nfsrdma-doctor verify " + diagnosis.Shell(file),
	}
}

func (v verified) repeatOnServer(subject string) string {
	return "Repeat it on the server's own disk:  nfsrdma-doctor verify " + v.atStorage(subject)
}

func line(format string, args ...any) facts.Source {
	return facts.Source{Name: "verification", Text: fmt.Sprintf(format, args...)}
}

// circumstances quotes the counters that rose, and what the kernel logged, during the run.
func (v verified) circumstances() []facts.Source {
	var evidence []facts.Source
	troubles := facts.Counters{}
	for _, name := range []string{"connect_count", "bad_xids", "bad_reply_count", "short_reads", "READ.errors", "WRITE.errors", "COMMIT.errors"} {
		if n := v.MountChanges[name]; n > 0 {
			troubles[name] = n
		}
	}
	if len(troubles) > 0 {
		evidence = append(evidence, line("the mount's counters meanwhile: %s", counters.DescribeChanges(troubles)))
	}
	if len(v.PortChanges) > 0 {
		evidence = append(evidence, line("the port's counters meanwhile: %s", counters.DescribeChanges(v.PortChanges)))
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
