//go:build linux

package verify

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestScratchFileIsNamedFirstAndRemoved(t *testing.T) {
	r := newRig(t)
	var named string
	r.publish = func(target facts.Target) { named = target.Verification.LeftFile }
	r.system.open = func(path string, flags int, mode uint32) (int, error) {
		if path != named || flags&syscall.O_EXCL == 0 {
			t.Errorf("creating %s with flags %#x, having named %q", path, flags, named)
		}
		return syscall.Open(path, flags, mode)
	}
	if v := r.want("", "", "written and read back intact"); v.BytesRead != fileSize || v.LeftFile != "" {
		t.Errorf("read %d bytes and left %q", v.BytesRead, v.LeftFile)
	}
	r.wantFiles(0)
}

func TestSizesRiseInEachDirection(t *testing.T) {
	r := newRig(t)
	r.want("", "", "")
	largest := map[facts.Call]int{facts.CallRead: 512, facts.CallWrite: 512}
	for _, transfer := range r.seen() {
		if before := largest[transfer.Call]; transfer.Length > 4*before || before < 4096 && transfer.Length > 2*before {
			t.Fatalf("%+v comes after %d bytes at most", transfer, before)
		}
		largest[transfer.Call] = max(largest[transfer.Call], transfer.Length)
	}
}

var lostAt2K = facts.Climb{Lost: 2048, Steps: []facts.Attempt{{Size: 1024}, {Size: 2048, Failure: &facts.CallFailure{TimedOut: true}}}}

func TestALostSizeKeepsAllOffTheMount(t *testing.T) {
	r := newRig(t)
	r.target.Probe.FromServer = lostAt2K
	r.system = system{}
	if v := r.run(); !strings.Contains(v.NotRun, "2,048 bytes was lost") {
		t.Errorf("not run, because %q", v.NotRun)
	}
}

func TestASizeLostOnTheScratchFileIsNotRead(t *testing.T) {
	r := newRig(t)
	r.helpers.ProveReads = func(_ context.Context, target *facts.Target, _ string, _ func(*facts.Probe)) *facts.Probe {
		probe := *target.Probe
		probe.FromServer = lostAt2K
		return &probe
	}
	v := r.run()
	if v.NotRun == "" || r.target.Probe.FromServer.Lost == 0 || slices.ContainsFunc(r.seen(), func(o facts.Operation) bool { return o.Call == facts.CallRead }) {
		t.Errorf("not run, because %q, after %v", v.NotRun, r.seen())
	}
	r.wantFiles(0)
}

func TestAStrainedPathCarriesOnlyWhatItProved(t *testing.T) {
	r := newRig(t)
	slow := facts.Climb{Stopped: "too slow", Steps: []facts.Attempt{{Size: 16384, Took: 2 * time.Second}}}
	probe := r.target.Probe
	probe.ToServer, probe.FromServer, probe.ProvenToServer, probe.ProvenFromServer = slow, slow, 16384, 16384
	r.want("", "", "above 16 KiB were not tried")
	if i := slices.IndexFunc(r.seen(), func(o facts.Operation) bool { return o.Length > 16384 }); i >= 0 {
		t.Errorf("%+v", r.seen()[i])
	}
}

func TestAHangEndsAllIO(t *testing.T) {
	r := newRig(t)
	r.target.Probe = &facts.Probe{NotRun: "no verbs"}
	block := r.block()
	r.mount = func(p []byte, _ int64) error {
		if len(p) > 1500 {
			return block()
		}
		return nil
	}
	v := r.want("network.path-mtu", diagnosis.Likely, "1,025 bytes works and one of 2,048 bytes hangs")
	if last := r.seen()[len(r.seen())-1]; last.Length != 2048 || r.seen()[len(r.seen())-2].Length != 1025 {
		t.Errorf("the last transfer is %+v", last)
	}
	if _, err := os.Stat(v.LeftFile); err != nil {
		t.Errorf("the file that was left: %v", err)
	}
}

func TestHangsAreToldApart(t *testing.T) {
	hangAt1M := func(r *rig) {
		r.give(randomBytes())
		block := r.block()
		r.mount = once(1<<20, func([]byte, int64) error { return block() })
	}
	hangInOpen := func(r *rig) {
		block := r.block()
		r.system.open = func(string, int, uint32) (int, error) { return -1, block() }
	}
	t.Run("stuck connection", func(t *testing.T) {
		r := newRig(t)
		hangAt1M(r)
		r.want("nfs.not-responding", diagnosis.Possible, "got no answer")
	})
	t.Run("stalled disk", func(t *testing.T) {
		r := newRig(t)
		hangAt1M(r)
		r.tcp = func([]byte, int64) error { return syscall.ETIMEDOUT }
		r.rdma = func([]byte, int64) error { t.Error("a third thread of the server is tied up"); return nil }
		r.want("data.frozen", diagnosis.Likely, "a read of")
	})
	t.Run("frozen", func(t *testing.T) {
		r := newRig(t)
		hangInOpen(r)
		if v := r.want("data.frozen", diagnosis.Likely, "creating"); v.LeftFile == "" {
			t.Error("the file that may yet appear is not named")
		}
	})
	t.Run("grace period", func(t *testing.T) {
		r := newRig(t)
		hangInOpen(r)
		var errors uint64
		r.helpers.MountCounters = func() facts.Counters { errors += 5; return facts.Counters{"OPEN.errors": errors} }
		r.want("nfs.server-defers", diagnosis.Likely, "putting off")
	})
	t.Run("soft mount gives up", func(t *testing.T) {
		r := newRig(t)
		r.give(randomBytes())
		r.mount = func([]byte, int64) error { return syscall.ETIMEDOUT }
		if r.want("nfs.not-responding", diagnosis.Possible, ""); len(r.seen()) != 1 {
			t.Errorf("a timeout was repeated: %v", r.seen())
		}
	})
}

func TestASlowMountEndsInTimeAndIsNoHang(t *testing.T) {
	r := newRig(t)
	r.give(randomBytes())
	r.mount = func(p []byte, _ int64) error {
		time.Sleep(time.Duration(len(p)) * 2 * time.Microsecond)
		return nil
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	r.ctx, r.options.Checksum = ctx, strings.Repeat("0", 32)
	started := time.Now()
	v := r.want("", "", "the time ran out")
	why, _ := v.Undecided()
	if took := time.Since(started); took > 3*time.Second+cancelGrace || why == "" {
		t.Errorf("it took %s, and is undecided because %q", took, why)
	}
}

func TestACallThatIsOverdueAtTheDeadlineIsNoPass(t *testing.T) {
	r := newRig(t)
	r.give(randomBytes())
	ctx, cancel := context.WithTimeout(t.Context(), hangThreshold)
	defer cancel()
	block := r.block()
	r.ctx, r.options.StepTimeout = ctx, time.Minute
	r.mount = once(1<<20, func([]byte, int64) error { return block() })
	v := r.run()
	if why, _ := v.Undecided(); v.Passed() || v.Hang != nil || why == "" {
		t.Errorf("got %+v", *v)
	}
}

func TestAnInterruptionRemovesWhatWasBegun(t *testing.T) {
	for name, create := range map[string]bool{"scratch": false, "create": true} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if r.ctx, r.options.Create = ctx, create; create {
				r.options.File = filepath.Join(r.dir, "new")
			}
			write := r.system.pwrite
			r.system.pwrite = func(fd int, p []byte, offset int64) (int, error) {
				if offset > 1<<19 {
					cancel()
				}
				return write(fd, p, offset)
			}
			if v := r.run(); v.Stopped != facts.StopInterrupted || v.LeftFile != "" || v.Hang != nil {
				t.Errorf("stopped: %q, left %q, hang %v", v.Stopped, v.LeftFile, v.Hang)
			}
			r.wantFiles(0)
		})
	}
}

func TestAPaddedCallThatIsRefusedWasNotLost(t *testing.T) {
	r := newRig(t)
	const garbageArguments = 4
	r.target.Probe.ToServer.Steps = []facts.Attempt{{Size: rsize, Failure: &facts.CallFailure{AcceptStatus: garbageArguments}}}
	r.want("", "", "written and read back intact")
}

func TestANeighbourOfTheMountPointIsNotOnTheMount(t *testing.T) {
	e := engine{target: facts.Target{Mount: &facts.Mount{MountPoint: "/mnt/ib"}}}
	for path, want := range map[string]bool{"/mnt/ib/SUMS": true, "/mnt/ib2/SUMS": false, "/SUMS": false} {
		if _, got := e.belowMount(path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
