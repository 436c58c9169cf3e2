//go:build linux

package verify

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func (r *rig) forbidCreation() {
	r.system.open = func(path string, flags int, mode uint32) (int, error) {
		if flags&syscall.O_CREAT != 0 {
			r.Errorf("%s is created", path)
		}
		return syscall.Open(path, flags, mode)
	}
}

func TestARunThatNamesNothingWritesNothing(t *testing.T) {
	r := newRig(t)
	r.options.Path = ""
	r.forbidCreation()
	if v := r.run(); v.NoScratch == "" {
		t.Error("it does not say that writing was left out")
	}
	r.withSpace(0)
	r.want("data.full", diagnosis.Certain, "")
}

func TestOneWriteIsOpenAcrossRuns(t *testing.T) {
	r := newRig(t)
	var open atomic.Int32
	write := r.system.pwrite
	r.system.pwrite = func(fd int, p []byte, offset int64) (int, error) {
		defer open.Add(-1)
		files, _ := os.ReadDir(r.dir)
		if writes := open.Add(1); writes > 1 || len(files) > 1 || len(p) > rsize {
			t.Errorf("%d writes are open, to %d files, one of %d bytes", writes, len(files), len(p))
		}
		return write(fd, p, offset)
	}
	var runs sync.WaitGroup
	for range 14 {
		runs.Go(func() {
			if v := r.engine().run().Verification; !v.Passed() || v.BytesWritten != fileSize {
				t.Errorf("wrote %d bytes: %s", v.BytesWritten, v.NoScratch)
			}
		})
	}
	runs.Wait()
	r.wantFiles(0)
}

func TestAHungCallEndsAllWritesUntilItIsAnswered(t *testing.T) {
	for _, hung := range []facts.Call{facts.CallCreate, facts.CallWrite} {
		t.Run(string(hung), func(t *testing.T) {
			r := newRig(t)
			mount := *r.target.Mount
			mount.Counters = facts.Counters{}
			r.helpers.Mounts = func() []facts.Mount { return []facts.Mount{mount} }
			sound, thawed, answered := r.system, make(chan struct{}), make(chan struct{})
			if hung == facts.CallCreate {
				r.system.open = func(path string, flags int, mode uint32) (int, error) {
					defer close(answered)
					<-thawed
					return sound.open(path, flags, mode)
				}
			} else {
				r.system.pwrite = func(fd int, p []byte, offset int64) (int, error) {
					defer close(answered)
					<-thawed
					return sound.pwrite(fd, p, offset)
				}
			}
			r.options.StepTimeout = time.Second
			left := r.want("data.frozen", diagnosis.Likely, "").LeftFile

			r.system, r.options.StepTimeout = sound, 0
			r.forbidCreation()
			r.want("data.frozen", diagnosis.Likely, "an earlier run")
			// Other programs' calls complete, which says nothing of ours.
			mount.Counters = facts.Counters{"OPEN.ops": 1, "WRITE.ops": 1}
			r.want("data.frozen", diagnosis.Possible, "an earlier run")

			close(thawed)
			<-answered
			if _, err := os.Stat(left); err != nil {
				t.Fatal(err)
			}
			r.system = sound
			r.want("", "", "written and read back")
			r.wantFiles(0)
		})
	}
}

func TestACallThatWasPutOffHoldsNoLaterRunBack(t *testing.T) {
	r := newRig(t)
	sound, block := r.system, r.block()
	r.system.open = func(string, int, uint32) (int, error) { return -1, block() }
	var refusals uint64
	r.helpers.MountCounters = func() facts.Counters {
		refusals += 5
		return facts.Counters{"OPEN.errors": refusals}
	}
	r.want("nfs.server-defers", diagnosis.Likely, "")
	r.system, r.options.StepTimeout = sound, 0
	r.want("", "", "written and read back")
}

func TestOtherProgramsErrorsDoNotEndTheWaitForACall(t *testing.T) {
	r := newRig(t)
	sound, block := r.system, r.block()
	r.system.open = func(string, int, uint32) (int, error) { return -1, block() }
	var failures uint64
	r.helpers.MountCounters = func() facts.Counters {
		failures += 5
		return facts.Counters{"OPEN.errors": failures, "OPEN.ops": 3 * failures}
	}
	r.run()
	r.system = sound
	r.forbidCreation()
	r.want("data.frozen", diagnosis.Possible, "an earlier run")
}

func (r *rig) withQuota(quota int64) {
	write := r.system.pwrite
	r.system.pwrite = func(fd int, p []byte, offset int64) (int, error) {
		if offset+int64(len(p)) > quota {
			return 0, syscall.EDQUOT
		}
		return write(fd, p, offset)
	}
}

func TestAShortageOfOurOwnMakingIsNotReported(t *testing.T) {
	t.Run("default size", func(t *testing.T) {
		r := newRig(t)
		r.options.Size = 0
		r.withQuota(20 << 20)
		if v := r.want("", "", "written"); v.RoomFor != 0 || v.BytesWritten != 8<<20 {
			t.Errorf("wrote %d bytes, and was refused after %d", v.BytesWritten, v.RoomFor)
		}
		r.withQuota(2 << 20)
		if v := r.want("", "", "written"); v.BytesWritten > 512<<10 {
			t.Errorf("wrote %d bytes after a refusal", v.BytesWritten)
		}
		r.wantFiles(0)
	})
	t.Run("given size", func(t *testing.T) {
		r := newRig(t)
		r.withQuota(2 << 20)
		if v := r.run(); v.Shortage != nil || v.NotRun == "" || v.Passed() {
			t.Errorf("shortage %+v, not run because %q", v.Shortage, v.NotRun)
		}
		r.wantFiles(0)
	})
	t.Run("other hosts' runs", func(t *testing.T) {
		const free, hosts = 32 << 20, 14
		r := newRig(t)
		r.options.Size = 0
		r.system.statfs = func(string) (space, error) {
			available := int64(free)
			files, _ := filepath.Glob(filepath.Join(r.dir, scratchPrefix+"*"))
			for _, file := range files {
				state, _ := statPath(file)
				available -= hosts * state.size
			}
			if available < free/4 {
				t.Errorf("%d bytes are left", available)
			}
			return space{total: free, available: available}, nil
		}
		if v := r.want("", "", "written"); v.RoomFor == 0 {
			t.Error("the space that was running out went unnoticed")
		}
	})
}

func TestACreatedFileComesWithItsDigest(t *testing.T) {
	r := newRig(t)
	r.options.Create, r.options.File = true, filepath.Join(r.dir, "pattern")
	v := r.want("", "", "cache may have answered")
	data, _ := os.ReadFile(r.options.File)
	if want := fmt.Sprintf("%x", sha256.Sum256(data)); v.Digest != want {
		t.Fatalf("got %s, want %s", v.Digest, want)
	}
	r.put("pattern", make([]byte, fileSize))
	r.options.Create = false
	r.want("", "", "readable")
	r.options.Checksum = v.Digest
	r.want("data.checksum-mismatch", diagnosis.Likely, "")
}

func TestARunThatIsStuckIsNotWaitedForWithoutEnd(t *testing.T) {
	r := newRig(t)
	holder := r.engine()
	if whyNot, err := holder.beginWriting(""); whyNot != "" || err != nil {
		t.Fatal(whyNot, err)
	}
	defer holder.releaseLock()
	r.options.StepTimeout = time.Second
	r.forbidCreation()
	if v := r.run(); v.Hang != nil || v.NoScratch == "" {
		t.Errorf("got %+v", *v)
	}
}

func TestASmallScratchFileIsReadAgain(t *testing.T) {
	r := newRig(t)
	r.options.Size = 0
	const at = 6 << 20
	var passes atomic.Int32
	r.mount = func(p []byte, offset int64) error {
		if offset <= at && at < offset+int64(len(p)) && passes.Add(1) == 2 {
			p[at-offset] ^= 1
		}
		return nil
	}
	if v := r.want("rpc.client-wrong-bytes", diagnosis.Possible, "6,291,456"); v.BytesRead != v.Size {
		t.Errorf("%d bytes of %d count as read", v.BytesRead, v.Size)
	}
}
