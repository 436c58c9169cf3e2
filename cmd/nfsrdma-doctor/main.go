// Command nfsrdma-doctor finds the layer that breaks NFS over RDMA.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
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
	signalled, restoreSignals := signal.NotifyContext(context.Background(), endings...)
	defer restoreSignals()
	// timeout(1) sends its one signal twice, to the process and to its group.
	context.AfterFunc(signalled, func() { time.AfterFunc(100*time.Millisecond, restoreSignals) })
	// A write to a closed pipe then fails, and does not kill a command that has yet to save or clean up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	ctx, end := context.WithCancel(signalled)
	defer end()
	root := newRootCommand()
	root.SetOut(&stream{file: os.Stdout, ctx: signalled, end: end})
	root.SetErr(&stream{file: os.Stderr, ctx: signalled, end: end})
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitStatus](err); ok {
		return int(exit)
	}
	printError(root.ErrOrStderr(), err)
	if format := cmd.Flag("output"); format != nil && format.Value.String() == "nagios" { // it shows no standard error
		fmt.Fprintln(root.OutOrStdout(), render.NagiosStatus(diagnosis.StatusUnknown, redactMessage(err.Error())))
	}
	return diagnosis.StatusUnknown.ExitCode()
}
