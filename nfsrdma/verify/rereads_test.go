//go:build linux

package verify

import (
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestStorageIsTimedFirstAndInTinyReads(t *testing.T) {
	const seek = 2 * briskFirstRead
	r := newRig(t)
	r.options.TimeStorage = true
	r.give(randomBytes())
	var cached sync.Map
	r.mount = func(p []byte, offset int64) error {
		if _, known := cached.LoadOrStore(offset, true); !known && len(p) == rereadLength {
			time.Sleep(seek)
		}
		return nil
	}
	v := r.run()
	if !v.Passed() || len(v.Rereads) == 0 {
		t.Fatalf("got %+v", v)
	}
	for i, reread := range v.Rereads {
		first, again := r.seen()[2*i], r.seen()[2*i+1]
		if first != again || first.Length != rereadLength || first.Offset >= fileSize || reread.First < seek {
			t.Errorf("%+v came of %+v and %+v", reread, first, again)
		}
	}
}

func TestAnErrorWhileTimingIsNotLost(t *testing.T) {
	r := newRig(t)
	r.options.TimeStorage = true
	r.give(randomBytes())
	var once sync.Once
	r.mount = func([]byte, int64) (err error) {
		once.Do(func() { err = syscall.EIO })
		return err
	}
	if v := r.run(); len(v.Faults) != 1 || v.Faults[0].Errno != int(syscall.EIO) {
		t.Errorf("got the faults %+v", v.Faults)
	}
}
