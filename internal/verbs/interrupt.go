//go:build linux && cgo

package verbs

// #include "shim.h"
import "C"

import (
	"context"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
)

// interruptibly makes a C call that may sleep in the kernel, and ends it with EINTR when ctx ends.
func interruptibly(ctx context.Context, call func() C.int) C.int {
	// A signal that comes just before the call sleeps is lost, so it is repeated.
	const repeat = 10 * time.Millisecond
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var signal C.int
	if rc := C.nd_allow_interrupt(&signal); rc != 0 {
		return rc
	}
	thread := syscall.Gettid()

	returned := make(chan struct{})
	var interrupter sync.WaitGroup
	interrupter.Go(func() {
		defer crash.Guard()
		select {
		case <-returned:
			return
		case <-ctx.Done():
		}
		for {
			_ = syscall.Tgkill(syscall.Getpid(), thread, syscall.Signal(signal)) // The thread waits for us.
			select {
			case <-returned:
				return
			case <-time.After(repeat):
			}
		}
	})
	defer interrupter.Wait()
	defer close(returned)
	return call()
}
