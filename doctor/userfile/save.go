package userfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/atomicfile"
)

const (
	// saveStep is the time for each step of a save, which moves about a megabyte at most.
	saveStep = 4 * time.Second
	// localWrite replaces it off NFS, where a hang is unlikely and a busy disk's fsync can be slow.
	localWrite = 20 * time.Second
	saveGrace  = 100 * time.Millisecond
	// private is a bundle's mode, since it quotes the kernel's log.
	private = 0o600
	// The labels let a save see that an earlier one is still stuck, and not join it.
	saveLabel, spareLabel, textfileLabel = "save", "save-spare", "textfile"
)

var errNoAnswer = errors.New("its file system does not answer")

type saveRequest struct {
	Path    string
	Content []byte
	Kind    Kind
}

var saveJob = worker.Define("save", func(_ context.Context, r saveRequest, _ func(struct{})) error {
	// The file may have appeared during the run, or lie on a mount that was not to be touched before.
	if _, err := r.Kind.checkReplaceable(r.Path); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if r.Kind == Bundle {
		mode = private
	}
	return atomicfile.Write(r.Path, r.Content, mode)
})

// Saved says where a bundle went.
type Saved struct {
	Name string
	// Diverted is why that is not the destination.
	Diverted error
}

// Save writes the archive, whatever hangs. The evidence of a fault may not come twice, so what cannot
// go to the destination goes to the directory for temporary files. hosts are the run's facts.
func (d *Destination) Save(ctx context.Context, archive []byte, hosts []*facts.Host) (Saved, error) {
	var err error
	switch {
	case d.Mount != nil && slices.ContainsFunc(hosts, func(h *facts.Host) bool { return failedWith(h, d.Mount) }):
		err = errors.New("its NFS server failed the tests, and a write could hang")
	case len(worker.Stuck(saveLabel)) > 0:
		err = errors.New("an earlier save is still stuck")
	default:
		err = write(ctx, saveRequest{d.Path, archive, Bundle}, saveLabel, d.patience())
	}
	if err == nil {
		return Saved{Name: d.Name}, nil
	}
	return d.Divert(ctx, archive, err)
}

// Divert writes the archive to the directory for temporary files, for the given reason.
func (d *Destination) Divert(ctx context.Context, archive []byte, reason error) (Saved, error) {
	spare := filepath.Join(os.TempDir(), fmt.Sprintf("nfsrdma-doctor-%d-%s", os.Getpid(), filepath.Base(d.Path)))
	if len(worker.Stuck(spareLabel)) > 0 ||
		write(ctx, saveRequest{spare, archive, Bundle}, spareLabel, localWrite) != nil {
		return Saved{}, fmt.Errorf("cannot save to %s: %w", d.Name, reason)
	}
	return Saved{Name: spare, Diverted: reason}, nil
}

// Publish replaces the file by one that everybody may read. It returns within seconds, whatever hangs.
func (d *Destination) Publish(ctx context.Context, content []byte) error {
	err := errNoAnswer
	if len(worker.Stuck(textfileLabel)) == 0 {
		err = write(ctx, saveRequest{d.Path, content, Textfile}, textfileLabel, saveStep)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", d.Name, err)
	}
	return nil
}

// failedWith reports whether the mount's server was tested, and calls got lost. The kernel would
// retry a write to it for ever.
func failedWith(host *facts.Host, m *facts.Mount) bool {
	return slices.ContainsFunc(host.Targets, func(t facts.Target) bool {
		v, p := t.Verification, t.Probe
		switch {
		case !slices.Contains(t.Addresses(), m.Address), t.Works():
			return false
		case v != nil && v.Hang != nil, len(t.DeadRails()) > 0:
			return true
		}
		return m.OverRDMA() && p != nil && len(p.Connects) > 0 &&
			(!p.Connected() || p.ToServer.Lost+p.FromServer.Lost > 0)
	})
}

func (d *Destination) patience() time.Duration {
	if d.Mount != nil {
		return saveStep
	}
	return localWrite
}

func write(ctx context.Context, r saveRequest, label string, limit time.Duration) error {
	outcome := runSaveStep(ctx, saveJob, r, label, limit)
	if outcome.Abandoned {
		return errNoAnswer
	}
	return outcome.Err
}

func runSaveStep[Request, State any](
	ctx context.Context, job worker.Job[Request, State], request Request, label string, limit time.Duration,
) worker.Outcome[State] {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return job.Run(ctx, request, worker.Options[State]{Label: label, Grace: saveGrace})
}
