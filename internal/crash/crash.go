// Package crash keeps a panic from passing for a verdict.
package crash

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// Guard ends the program with the status "could not tell" if the goroutine that deferred it panics.
// Go's own status is 2, which a runbook would read as a fault.
func Guard() {
	if cause := recover(); cause != nil {
		fmt.Fprintf(os.Stderr, "nfsrdma-doctor: internal error: %v\n%s", cause, debug.Stack())
		os.Exit(diagnosis.StatusUnknown.ExitCode())
	}
}
