package lab

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab/internal/wire"
)

// Command is a bash script to run in a guest.
type Command struct {
	Script         string
	User           string    // root if empty
	Stdin          io.Reader // no input if nil
	Stdout, Stderr io.Writer // if set, they get the output as it comes, and the Result does not
}

// Result is what a command did.
type Result struct {
	Stdout, Stderr string
	Status         int // 128 plus the number of a signal that ended it; -1 while it runs
	Took           time.Duration
}

// Job is a command that was started. It is over when its shell ends, whatever that leaves running.
type Job struct {
	guest      *Guest
	id         uint64
	command    Command
	began      time.Time
	sent, done chan struct{}

	mu             sync.Mutex
	stdout, stderr strings.Builder
	answer         wire.Message
	ended          time.Time
}

// Wait waits for the job to end. When the context ends first, the job is killed
// and the result holds its output so far.
func (j *Job) Wait(ctx context.Context) (Result, error) {
	_, err := j.await(ctx)
	if err != nil {
		go j.Signal(syscall.SIGKILL)
	}
	return j.Progress(), err
}

// Progress returns what the job has done so far.
func (j *Job) Progress() Result {
	j.mu.Lock()
	defer j.mu.Unlock()
	result := Result{Stdout: j.stdout.String(), Stderr: j.stderr.String(), Status: -1, Took: time.Since(j.began)}
	if !j.ended.IsZero() {
		result.Status, result.Took = int(j.answer.Number), j.ended.Sub(j.began)
	}
	return result
}

// Signal signals the job's process group, if it still runs.
func (j *Job) Signal(signal syscall.Signal) {
	j.send(wire.Message{Kind: wire.Signal, Number: int64(signal)})
}

func (j *Job) send(m wire.Message) {
	<-j.sent
	m.ID = j.id
	_ = j.guest.agent.Send(m) // await reports a guest that is gone
}

func (j *Job) feed(stdin io.Reader) {
	if stdin != nil {
		buffer := make([]byte, 32<<10)
		for err := error(nil); err == nil; {
			var n int
			if n, err = stdin.Read(buffer); n > 0 {
				j.send(wire.Message{Kind: wire.Stdin, Data: buffer[:n]})
			}
		}
	}
	j.send(wire.Message{Kind: wire.Stdin})
}

func (j *Job) await(ctx context.Context) (wire.Message, error) {
	select {
	case <-j.done:
	case <-j.guest.gone:
	case <-ctx.Done():
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case j.answer.Error != "":
		return wire.Message{}, fmt.Errorf("%s: %s", j.guest.Name, j.answer.Error)
	case !j.ended.IsZero():
		return j.answer, nil
	case ctx.Err() != nil:
		return wire.Message{}, fmt.Errorf("%s: not finished after %.1f s: %w", j.guest.Name, time.Since(j.began).Seconds(), ctx.Err())
	default:
		return wire.Message{}, fmt.Errorf("the %s has crashed or was shut down", j.guest.Name)
	}
}

func (j *Job) receive(m wire.Message) {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch m.Kind {
	case wire.Stdout:
		deliver(m.Data, j.command.Stdout, &j.stdout)
	case wire.Stderr:
		deliver(m.Data, j.command.Stderr, &j.stderr)
	default:
		j.answer, j.ended = m, time.Now()
		close(j.done)
	}
}

func deliver(data []byte, stream io.Writer, kept *strings.Builder) {
	if stream == nil {
		stream = kept
	}
	_, _ = stream.Write(data) // a reader that has left does not stop the job
}
