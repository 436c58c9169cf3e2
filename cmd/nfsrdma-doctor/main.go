// Command nfsrdma-doctor finds the layer that breaks NFS over RDMA.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/render"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/worker"
)

// started is what a --timeout counts from.
var started = time.Now()

func main() {
	worker.Main()
	os.Exit(run())
}

// exitStatus is returned by a command that has said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func run() int {
	defer crash.Guard()

	// The first signal asks for the partial report; a second one ends the program at once.
	endings := []os.Signal{syscall.SIGINT, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // a watch under nohup must outlive its terminal
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, restoreSignals := signal.NotifyContext(context.Background(), endings...)
	defer restoreSignals()
	context.AfterFunc(ctx, restoreSignals)

	err := newRootCommand().ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitStatus](err); ok {
		return int(exit)
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintln(os.Stderr, "nfsrdma-doctor:", render.Safe(line))
	}
	return diagnosis.StatusUnknown.ExitCode()
}
