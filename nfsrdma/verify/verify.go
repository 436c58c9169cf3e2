// Package verify reads a file back through a mount, and narrows down whatever goes wrong. It judges
// nothing: it fills a facts.Verification.
//
// One goroutine runs the steps and owns the results. Every call on the file system runs in a goroutine
// of its own, which is abandoned if it does not return; after that the file system is left alone.
package verify

import (
	"cmp"
	"context"
	"errors"
	"hash"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/digest"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/pattern"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/writelock"
)

// Options says what Run reads. Paths are absolute.
type Options struct {
	// Path is a file to read, or a directory for a scratch file. Without it or File nothing is written,
	// and a file is looked for on the target's mount.
	Path string
	// File is read instead, and must be a regular file.
	File string
	// Checksum is the file's digest in hexadecimal, or a file that md5sum or one of its kin wrote.
	// If Path is a directory, every file that it lists is checked.
	Checksum string
	// ReadOnly reads a file that a short search finds, instead of a scratch file.
	ReadOnly bool
	// Create writes File as a new pattern file, reads it back and keeps it.
	Create bool
	// Size is that of the file to write, in bytes. The default is a few MiB, or less where space is short.
	Size int64
	// Whole moves all the data. Otherwise a file that was not given gets about three seconds.
	Whole bool
	// TimeStorage begins with a few small reads that show how long the server's storage takes.
	TimeStorage bool
	// StepTimeout is how long one call may take before it counts as hung. It has a default.
	StepTimeout time.Duration
}

// Helpers are the other views of a mount. Each may be nil.
type Helpers struct {
	// TCP and RDMA read the export without the kernel's client.
	TCP, RDMA Witness
	// ProveReads has the built-in client read the file at rising sizes, and returns the extended probe.
	ProveReads func(ctx context.Context, target *facts.Target, path string, publish func(*facts.Probe)) *facts.Probe
	// MountCounters reads the counters of the mount and its connections, and PortCounters those of its port.
	MountCounters, PortCounters func() facts.Counters
	// Mounts lists this host's NFS mounts as they are now.
	Mounts func() []facts.Mount
}

// errOver ends the run. Whoever returns it has recorded why.
var errOver = errors.New("the verification is over")

type engine struct {
	Options
	Helpers
	ctx     context.Context
	system  system
	clock   clock
	publish func(facts.Target)

	target facts.Target
	result facts.Verification

	// file is the one under test, and opened its state at that time.
	file   *file
	opened status
	// exported is the file's path below the export, and nil if that is not known.
	exported *string
	// content is nil for a file that is no pattern file, and checksum if none was given.
	content  *pattern.Pattern
	checksum *digest.Digest
	// list is the file of checksums, if one was given, and sums are the digests of what the mount delivered.
	list *digest.List
	sums digest.Sums
	// lastMatched is the algorithm of the last listed file that matched, and so the likeliest for the next.
	lastMatched string

	// named says that the user pointed at a place, without which nothing is written.
	named         bool
	lockDirectory func() (string, error)
	// lock is held while a file is ours to write or remove, and record is what the lock stores.
	lock   *writelock.Lock
	record writelock.Record
	// written is the digest of a file that is being created.
	written hash.Hash

	// abandoned holds the calls that were not waited for.
	abandoned []<-chan struct{}
	published time.Time
	counts    counts
}

// Run verifies a file of the target. It returns the target with its Verification, and with a Probe
// that may have proven more. publish, which may be nil, is handed copies of the results so far.
func Run(
	ctx context.Context, target facts.Target, options Options, helpers Helpers, publish func(facts.Target),
) facts.Target {
	return newEngine(ctx, target, options, helpers, publish).run()
}

func newEngine(
	ctx context.Context, target facts.Target, options Options, helpers Helpers, publish func(facts.Target),
) *engine {
	named := options.Path != "" || options.File != ""
	if target.Mount != nil {
		options.Path = cmp.Or(options.Path, target.Mount.MountPoint)
	}
	return &engine{
		Options: options, Helpers: helpers, ctx: ctx, system: realSystem, clock: newClock(ctx, options),
		publish: publish, target: target, named: named, lockDirectory: writelock.Directory,
	}
}

func (e *engine) run() facts.Target {
	if e.File != "" && !e.Create {
		e.result.File, e.result.Origin = e.File, facts.FileGiven
	}
	e.result.NotRun = e.danger()
	if e.loadLocalChecksums() == nil && e.result.NotRun == "" {
		e.counts = e.count()
		_ = runSteps(e.reachMount, e.loadMountedChecksums, e.checkListed, e.chooseFile, e.findChecksum,
			e.timeStorage, e.proveReads, e.climb, e.readThrough, e.crossCheck)
		if e.result.List == nil {
			e.noteChange()
		}
		if e.result.Hang != nil {
			e.recordCounts()
			e.examineHang()
		}
		e.cleanUp()
		e.recordCounts()
		e.endWriting()
	}
	e.result.Finished, e.result.Progress = true, facts.Progress{}
	e.announce()
	return e.snapshot()
}

// runSteps ends with the first that fails, which has recorded why.
func runSteps(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (e *engine) begin(activity string, total int64) {
	e.result.Progress = facts.Progress{Activity: activity, Total: total}
	e.announce()
}

// advance publishes as often as a progress line needs.
func (e *engine) advance(done int64) {
	if e.result.Progress.Done = done; time.Since(e.published) >= tick {
		e.announce()
	}
}

func (e *engine) announce() {
	if e.published = time.Now(); e.publish != nil {
		e.publish(e.snapshot())
	}
}

// snapshot copies whatever is later changed in place.
func (e *engine) snapshot() facts.Target {
	target, v := e.target, e.result
	v.Ladder, v.Faults = slices.Clone(v.Ladder), slices.Clone(v.Faults)
	for i := range v.Faults {
		v.Faults[i].Damage = slices.Clone(v.Faults[i].Damage)
	}
	if v.Hang != nil {
		v.Hang = new(*v.Hang)
	}
	if v.Checksum != nil {
		v.Checksum = new(*v.Checksum)
	}
	target.Verification = &v
	return target
}

func (e *engine) stop(reason facts.Stop) error {
	e.result.Stopped = cmp.Or(e.result.Stopped, reason)
	return errOver
}

func (e *engine) refuse(badInput string) error {
	e.result.BadInput = badInput
	return errOver
}

func (e *engine) decline(notRun string) error {
	e.result.NotRun = notRun
	return errOver
}
