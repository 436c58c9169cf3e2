//go:build linux

package main

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab/internal/wire"
)

// job is a running command, in a session and process group of its own.
type job struct {
	group int
	stdin io.WriteCloser
	fed   chan struct{} // closed when all input so far is written
}

func (a *agent) start(id uint64, argv []string) error {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdout, stdoutEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdoutEnd.Close()
	stderr, stderrEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stderrEnd.Close()
	cmd.Stdout, cmd.Stderr = stdoutEnd, stderrEnd
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	j := &job{group: cmd.Process.Pid, stdin: stdin, fed: make(chan struct{})}
	close(j.fed)
	a.jobs.Store(id, j)

	var forwarding sync.WaitGroup
	forwarding.Go(func() { forward(output{a, id, wire.Stdout}, stdout) })
	forwarding.Go(func() { forward(output{a, id, wire.Stderr}, stderr) })
	go func() {
		_ = cmd.Wait() // the status tells
		a.jobs.Delete(id)
		_ = stdout.SetReadDeadline(time.Now())
		_ = stderr.SetReadDeadline(time.Now())
		forwarding.Wait()
		a.finish(wire.Message{ID: id, Number: exitStatus(cmd.ProcessState)}, nil)
	}()
	return nil
}

// control passes on a signal or input. Input keeps its order, and a job that does not read it holds up nobody.
func (j *job) control(m wire.Message) {
	if m.Kind == wire.Signal {
		_ = unix.Kill(-j.group, unix.Signal(m.Number)) // it may just have ended
		return
	}
	earlier, fed := j.fed, make(chan struct{})
	j.fed = fed
	go func() {
		defer close(fed)
		<-earlier
		if _, err := j.stdin.Write(m.Data); err != nil || len(m.Data) == 0 {
			j.stdin.Close()
		}
	}()
}

// forward copies a job's output until the pipe's deadline says that the job has ended. A daemon
// that the job left behind may hold the pipe for ever: what it writes later is thrown away.
func forward(to io.Writer, pipe *os.File) {
	if _, err := io.Copy(to, pipe); errors.Is(err, os.ErrDeadlineExceeded) {
		_ = pipe.SetReadDeadline(time.Time{})
		unread, _ := unix.IoctlGetInt(int(pipe.Fd()), unix.TIOCINQ)
		_, _ = io.CopyN(to, pipe, int64(unread))
	}
	go func() {
		_, _ = io.Copy(io.Discard, pipe)
		pipe.Close()
	}()
}

type output struct {
	agent *agent
	id    uint64
	kind  wire.Kind
}

func (o output) Write(data []byte) (int, error) {
	o.agent.send(wire.Message{ID: o.id, Kind: o.kind, Data: data})
	return len(data), nil
}

// exitStatus is the status as a shell gives it.
func exitStatus(state *os.ProcessState) int64 {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int64(status.Signal())
	}
	return int64(state.ExitCode())
}
