package worker

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
)

// process is a started worker.
type process struct {
	pid   int
	cmd   *exec.Cmd
	lines chan []byte

	orders  io.WriteCloser
	results *os.File
	chatter headBuffer
	exited  chan struct{}
	// forgotten is closed when nobody reads lines any more.
	forgotten chan struct{}
}

// start gives up when ctx ends, since exec itself blocks if the program lies on a dead mount.
func start(ctx context.Context, job string, o order) (*process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p := &process{lines: make(chan []byte), exited: make(chan struct{}), forgotten: make(chan struct{})}
	started := make(chan error, 1)
	go func() {
		defer crash.Guard()
		err := chooseNetwork(ctx)
		if err == nil {
			err = p.launch(job, o)
		}
		started <- err
	}()
	select {
	case err := <-started:
		return p, err
	case <-ctx.Done():
		go func() {
			defer crash.Guard()
			if <-started == nil {
				p.finish()
			}
		}()
		return nil, errors.New("the run was interrupted, or its time ran out")
	}
}

func (p *process) launch(job string, o order) error {
	program, err := executable()
	if err != nil {
		return err
	}
	results, childEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childEnd.Close()
	p.results = results
	p.cmd = &exec.Cmd{
		Path: program, Args: []string{os.Args[0], workerFlag, job},
		Dir:    "/", // so that a stuck worker keeps no mount busy
		Stdout: &p.chatter, Stderr: &p.chatter, ExtraFiles: []*os.File{childEnd},
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true}, // Ctrl-C is the supervisor's to handle
	}
	withholdInheritedFiles()
	if p.orders, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		results.Close()
		return err
	}
	p.pid = p.cmd.Process.Pid
	go func() {
		defer crash.Guard()
		_ = json.NewEncoder(p.orders).Encode(o) // a worker that got none says so, or has died
	}()
	go func() {
		defer crash.Guard()
		p.readLines()
	}()
	go func() {
		defer crash.Guard()
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	return nil
}

func (p *process) readLines() {
	defer close(p.lines)
	reader := bufio.NewReader(p.results)
	for {
		line, err := reader.ReadBytes('\n')
		if err != nil {
			return
		}
		select {
		case p.lines <- line:
		case <-p.forgotten:
			return
		}
	}
}

func (p *process) askToStop() { p.orders.Close() }

// finish kills the worker if it is still there, and reports whether it went.
func (p *process) finish() bool {
	close(p.forgotten)
	defer p.results.Close()
	_ = p.cmd.Process.Kill()
	select {
	case <-p.exited:
		return true
	case <-time.After(ReapTime):
		return !blocked(p.pid)
	}
}

// lastWords returns the start of what a dead worker printed, which is where Go explains a panic.
func (p *process) lastWords() string {
	select {
	case <-p.exited:
		return cmp.Or(strings.TrimSpace(p.chatter.text.String()), p.cmd.ProcessState.String())
	default:
		return "it closed its pipe"
	}
}

// headBuffer keeps the first few lines of what is written to it.
type headBuffer struct{ text bytes.Buffer }

func (b *headBuffer) Write(p []byte) (int, error) {
	const limit = 2048
	b.text.Write(p[:min(len(p), limit-b.text.Len())])
	return len(p), nil
}
