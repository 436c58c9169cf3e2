// Package crash keeps a panic from passing for a verdict.
package crash

import (
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

var first atomic.Pointer[func()]

// First has Guard call undo before it prints, as when the terminal must be given back.
func First(undo func()) { first.Store(&undo) }

// Guard ends the program with the status "could not tell" if the goroutine that deferred it panics.
// Go's own status is 2, which a runbook would read as a fault.
func Guard() {
	if cause := recover(); cause != nil {
		if undo := first.Swap(nil); undo != nil {
			const patience = 2 * time.Second // The panic may have left a lock that undo needs.
			time.AfterFunc(patience, func() { os.Exit(diagnosis.StatusUnknown.ExitCode()) })
			(*undo)()
		}
		fmt.Fprintf(os.Stderr, "nfsrdma-doctor: internal error: %v\n%s", cause, debug.Stack())
		os.Exit(diagnosis.StatusUnknown.ExitCode())
	}
}
