//go:build linux

package verify

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/pattern"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/readcheck"
)

const (
	rsize    = 64 << 10
	fileSize = 3<<20 + 123
)

// harm sees the bytes of a read before the reader does. It may change them, block or fail.
type harm func(p []byte, offset int64) error

// rig passes a directory off as a mount, with a harm on each way of reading it. The lab tests the real thing.
type rig struct {
	*testing.T
	dir, locks       string
	target           facts.Target
	options          Options
	system           system
	helpers          Helpers
	mount, tcp, rdma harm
	ctx              context.Context
	publish          func(facts.Target)

	mutex     sync.Mutex
	transfers []facts.Operation
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{T: t, dir: dir, locks: t.TempDir(), system: realSystem, ctx: t.Context()}
	r.options = Options{Path: dir, Size: fileSize, Whole: true}
	r.target = facts.Target{
		Name: dir, Server: "server", Mount: &facts.Mount{MountPoint: dir, Export: "/export", Protocol: "rdma", RSize: rsize, WSize: rsize},
		Probe: &facts.Probe{Finished: true, Nulls: []facts.Attempt{{}}, ProvenToServer: rsize, ProvenFromServer: rsize},
	}
	r.helpers = Helpers{TCP: witness{dir, &r.tcp}, RDMA: witness{dir, &r.rdma}}
	r.system.pread = func(fd int, p []byte, offset int64) (int, error) {
		r.note(fd, facts.Operation{Call: facts.CallRead, Offset: offset, Length: len(p)})
		return harmedRead(fd, p, offset, r.mount)
	}
	r.system.pwrite = func(fd int, p []byte, offset int64) (int, error) {
		r.note(fd, facts.Operation{Call: facts.CallWrite, Offset: offset, Length: len(p)})
		return syscall.Pwrite(fd, p, offset)
	}
	return r
}

func (r *rig) note(fd int, transfer facts.Operation) {
	_ = setDirect(fd, false) // Unlike NFS, the directory takes no unaligned direct I/O.
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.transfers = append(r.transfers, transfer)
}

func (r *rig) seen() []facts.Operation {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.transfers
}

func harmedRead(fd int, p []byte, offset int64, h harm) (int, error) {
	n, err := syscall.Pread(fd, p, offset)
	if err == nil && h != nil {
		err = h(p[:n], offset)
	}
	return n, err
}

type witness struct {
	dir  string
	harm *harm
}

func (w witness) FileID(_ context.Context, path string) (uint64, *facts.CallFailure) {
	s, err := statPath(filepath.Join(w.dir, path))
	return s.inode, failureOf(err)
}

func (w witness) ReadAt(_ context.Context, path string, p []byte, offset int64) (int, *facts.CallFailure) {
	f, err := os.Open(filepath.Join(w.dir, path))
	if err != nil {
		return 0, failureOf(err)
	}
	defer f.Close()
	n, err := harmedRead(int(f.Fd()), p, offset, *w.harm)
	return n, failureOf(err)
}

func failureOf(err error) *facts.CallFailure {
	switch errno := errnoOf(err); syscall.Errno(errno) {
	case 0:
		return nil
	case syscall.ETIMEDOUT:
		return &facts.CallFailure{Operation: "READ", TimedOut: true, Message: "no answer"}
	default:
		return &facts.CallFailure{Operation: "READ", NFSStatus: errno, Message: err.Error()}
	}
}

func (r *rig) put(name string, data []byte) string {
	path := filepath.Join(r.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		r.Fatal(err)
	}
	return path
}

// give makes data the file to verify.
func (r *rig) give(data []byte) { r.options.File = r.put("big", data) }

func randomBytes() []byte {
	data := make([]byte, fileSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func patternBytes() []byte {
	data := make([]byte, fileSize)
	pattern.New(fileSize).Fill(data, 0)
	return data
}

// block returns what blocks until the test ends.
func (r *rig) block() func() error {
	r.options.StepTimeout = time.Second
	return func() error {
		<-r.Context().Done()
		return syscall.EIO
	}
}

func (r *rig) engine() *engine {
	e := newEngine(r.ctx, r.target, r.options, r.helpers, r.publish)
	e.system = r.system
	e.lockDirectory = func() (string, error) { return r.locks, nil }
	return e
}

func (r *rig) run() *facts.Verification {
	r.target = r.engine().run()
	return r.target.Verification
}

// want runs the verification and its checks. An empty code stands for a verdict of ok.
func (r *rig) want(code string, confidence diagnosis.Confidence, words string) *facts.Verification {
	r.Helper()
	v := r.run()
	report := diagnosis.Judge(readcheck.Checks(), &facts.Host{Targets: []facts.Target{r.target}})
	verdict, data := report.Verdict, report.Layers[len(report.Layers)-1]
	said := verdict.Summary
	if code == "" {
		said = data.Summary + "; " + data.Reason
	}
	if string(verdict.Code) != code || code != "" && verdict.Confidence != confidence || code == "" && !v.Passed() || !strings.Contains(said, words) {
		v.Ladder = nil
		r.Fatalf("want %s (%s) with %q\ngot %s (%s): %s\n%+v", code, confidence, words, verdict.Code, verdict.Confidence, said, *v)
	}
	return v
}

func (r *rig) wantFiles(count int) {
	r.Helper()
	if entries, _ := os.ReadDir(r.dir); len(entries) != count {
		r.Errorf("the directory holds %v, want %d files", entries, count)
	}
}

// failing gives EIO for reads that touch a range.
func failing(start, length int64) harm {
	return func(p []byte, offset int64) error {
		if offset < start+length && offset+int64(len(p)) > start {
			return syscall.EIO
		}
		return nil
	}
}

func zeroing(start, length int64) harm {
	return func(p []byte, offset int64) error {
		within := func(at int64) int64 { return min(max(at-offset, 0), int64(len(p))) }
		clear(p[within(start):within(start+length)])
		return nil
	}
}

func both(a, b harm) harm {
	return func(p []byte, offset int64) error {
		if err := a(p, offset); err != nil {
			return err
		}
		return b(p, offset)
	}
}

// once harms only the first read that reaches beyond an offset.
func once(beyond int64, h harm) harm {
	var first sync.Once
	return func(p []byte, offset int64) (err error) {
		if offset <= beyond && beyond < offset+int64(len(p)) {
			first.Do(func() { err = h(p, offset) })
		}
		return err
	}
}
