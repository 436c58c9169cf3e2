//go:build linux

package verify

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func (r *rig) withSpace(available int64) {
	r.system.statfs = func(string) (space, error) { return space{total: 1 << 40, available: available}, nil }
}

func TestWithoutWritingALargeFileIsFound(t *testing.T) {
	for name, c := range map[string]struct {
		arrange     func(*rig)
		code, words string
	}{
		"asked":     {func(r *rig) { r.options.ReadOnly = true }, "", "this run writes nothing"},
		"read-only": {refuseCreation(syscall.EROFS), "", "read-only"},
		"squashed":  {refuseCreation(syscall.EACCES), "", "may not write"},
		"quota":     {refuseCreation(syscall.EDQUOT), "data.full", "quota"},
		"full":      {func(r *rig) { r.withSpace(4096) }, "data.full", "4.0 KiB of 1.0 TiB"},
		"fills up": {func(r *rig) {
			r.system.pwrite = func(int, []byte, int64) (int, error) { return 0, syscall.ENOSPC }
		}, "data.full", "no space"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.put("small", []byte("hello"))
			r.put(".snapshot/huge", make([]byte, 5<<20))
			if err := os.Truncate(r.put("sparse", nil), 1<<30); err != nil {
				t.Fatal(err)
			}
			large := r.put("a/b/large", randomBytes())
			r.setTimes(large, time.Now().Add(time.Minute), time.Now().Add(-time.Hour))
			c.arrange(r)
			if v := r.want(c.code, diagnosis.Certain, c.words); v.File != large || v.BytesRead != fileSize || v.CrossChecked == 0 || v.LeftFile != "" {
				t.Errorf("read %d bytes of %s, cross-checked %d, left %q", v.BytesRead, v.File, v.CrossChecked, v.LeftFile)
			}
			r.wantFiles(4)
		})
	}
}

// setTimes renews the change time, so a file that was read after its last change needs an access time in the future.
func (r *rig) setTimes(path string, accessed, modified time.Time) {
	if err := os.Chtimes(path, accessed, modified); err != nil {
		r.Fatal(err)
	}
}

func TestAFileThatAReadWouldDisturbIsTakenOnlyOnRequest(t *testing.T) {
	now, longAgo := time.Now(), time.Now().AddDate(-2, 0, 0)
	for name, times := range map[string][2]time.Time{
		"not read for years": {longAgo, longAgo},
		"being written":      {now.Add(time.Minute), now},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			path := r.put("results.h5", randomBytes())
			r.setTimes(path, times[0], times[1])
			refuseCreation(syscall.EACCES)(r)
			if v := r.run(); v.File != "" || !strings.Contains(v.NotRun, "--read-only") {
				t.Errorf("unasked, it read %q: %s", v.File, v.NotRun)
			}
			r.options.ReadOnly = true
			if v := r.run(); v.File != path {
				t.Errorf("on request, it read %q: %s", v.File, v.NotRun)
			}
		})
	}
}

func refuseCreation(errno syscall.Errno) func(*rig) {
	return func(r *rig) {
		r.system.open = func(path string, flags int, mode uint32) (int, error) {
			if flags&syscall.O_CREAT != 0 {
				return -1, errno
			}
			return syscall.Open(path, flags, mode)
		}
	}
}

func TestAScratchFileTakesATenthAtMost(t *testing.T) {
	r := newRig(t)
	r.options.Size = 0
	r.withSpace(10 << 20)
	if v := r.want("", "", ""); v.BytesWritten != 1<<20 {
		t.Errorf("wrote %d bytes", v.BytesWritten)
	}
}

func TestBadInput(t *testing.T) {
	for words, arrange := range map[string]func(*rig){
		"no such file":     func(r *rig) { r.options.File = filepath.Join(r.dir, "missing") },
		"not a regular":    func(r *rig) { r.options.File = r.dir },
		"is neither a":     func(r *rig) { r.options.Path = "/dev/null" },
		"would fill":       func(r *rig) { r.withSpace(fileSize) },
		"needs the file":   func(r *rig) { r.options.Checksum = strings.Repeat("0", 32) },
		"nor a file":       func(r *rig) { r.give([]byte("x")); r.options.Checksum = "abc" },
		"not on the mount": func(r *rig) { r.give([]byte("x")); r.target.Mount.DeviceNumber = "0:0" },
		"file exists":      func(r *rig) { r.give([]byte("x")); r.options.Create = true },
	} {
		t.Run(words, func(t *testing.T) {
			r := newRig(t)
			arrange(r)
			before, _ := os.ReadFile(r.options.File)
			if v := r.run(); !strings.Contains(v.BadInput, words) {
				t.Errorf("got %q", v.BadInput)
			}
			if after, _ := os.ReadFile(r.options.File); string(after) != string(before) {
				t.Errorf("the file now holds %.20q", after)
			}
		})
	}
}

// This runs on the real calls, with the alignment that a local file system asks for.
func TestALocalFileOfAnyLengthIsCreatedAndVerified(t *testing.T) {
	for _, size := range []int64{1, 63, 4096, 4097, fileSize} {
		path := filepath.Join(t.TempDir(), "pattern")
		for _, options := range []Options{{File: path, Create: true, Size: size, Whole: true}, {Path: path}} {
			v := Run(t.Context(), facts.Target{Name: path}, options, Helpers{}, nil).Verification
			if !v.Passed() || v.BytesRead != size || v.Size != size || !v.Pattern && size >= 64 {
				v.Ladder = nil
				t.Errorf("%+v: %+v", options, *v)
			}
		}
	}
}
