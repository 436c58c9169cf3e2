package lab

import (
	"context"
	"crypto/rand"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab/internal/qemu"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab/internal/wire"
)

// Guest is one of the lab's two machines. Its methods may be called concurrently.
type Guest struct {
	Name string

	machine *qemu.Machine
	agent   *wire.Conn
	gone    chan struct{} // closed when the agent can no longer answer

	mu       sync.Mutex
	lastID   uint64
	waiting  map[uint64]*Job
	wrappers map[string][]string // by fault: a command that every script runs under
}

func newGuest(name string, machine *qemu.Machine) *Guest {
	g := &Guest{
		Name: name, machine: machine, agent: wire.NewConn(machine.Port), gone: make(chan struct{}),
		waiting: map[uint64]*Job{}, wrappers: map[string][]string{},
	}
	go g.listen()
	return g
}

// Run runs a bash script as root and waits for it. An exit status other than 0 is no error.
// When the context ends first, the script is killed and the result holds its output so far.
func (g *Guest) Run(ctx context.Context, script string) (Result, error) {
	return g.Start(Command{Script: script}).Wait(ctx)
}

// Start runs a command in the background.
func (g *Guest) Start(c Command) *Job {
	var argv []string
	g.mu.Lock()
	for _, fault := range slices.Sorted(maps.Keys(g.wrappers)) {
		argv = append(argv, g.wrappers[fault]...)
	}
	g.mu.Unlock()
	if c.User != "" {
		argv = append(argv, "setpriv", "--reuid", c.User, "--regid", c.User, "--init-groups", "--reset-env")
	}
	return g.startUnder(argv, c)
}

func (g *Guest) startUnder(wrapper []string, c Command) *Job {
	job := g.request(wire.Message{Kind: wire.Start, Argv: append(wrapper, "bash", "-c", c.Script)}, c)
	go job.feed(c.Stdin)
	return job
}

// Put writes a file, and makes the directories above it.
func (g *Guest) Put(ctx context.Context, path string, data []byte, mode fs.FileMode) error {
	_, err := g.call(ctx, wire.Message{Kind: wire.Put, Path: path, Data: data, Number: int64(mode)})
	return err
}

// Install puts a program on the PATH.
func (g *Guest) Install(ctx context.Context, name string, program []byte) error {
	return g.Put(ctx, "/usr/local/bin/"+name, program, 0o755)
}

// Get reads a file.
func (g *Guest) Get(ctx context.Context, path string) ([]byte, error) {
	answer, err := g.call(ctx, wire.Message{Kind: wire.Get, Path: path})
	return answer.Data, err
}

// Quote makes one word of a script out of any text.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// administer runs a script that uses recipe/library.sh and must succeed.
func (g *Guest) administer(ctx context.Context, script string) error {
	result, err := g.startUnder(nil, Command{Script: library + script}).Wait(ctx)
	if err == nil && result.Status != 0 {
		err = fmt.Errorf("%s: exit status %d", g.Name, result.Status)
	}
	if err != nil {
		return fmt.Errorf("%w\n$ %s\n%s%s", err, script, result.Stdout, result.Stderr)
	}
	return nil
}

// wake sets the clock and seeds the random numbers. The first round trip takes up the wait
// for the agent, so that the time sent with the second is fresh.
func (g *Guest) wake(ctx context.Context) error {
	for range 2 {
		if _, err := g.call(ctx, wire.Message{Kind: wire.Wake, Number: time.Now().UnixNano(), Data: []byte(rand.Text())}); err != nil {
			return err
		}
	}
	return nil
}

func (g *Guest) call(ctx context.Context, m wire.Message) (wire.Message, error) {
	return g.request(m, Command{}).await(ctx)
}

// request does not block, even if the guest has stopped reading.
func (g *Guest) request(m wire.Message, c Command) *Job {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.lastID++
	m.ID = g.lastID
	job := &Job{guest: g, id: m.ID, command: c, sent: make(chan struct{}), done: make(chan struct{}), began: time.Now()}
	g.waiting[m.ID] = job
	go func() {
		_ = g.agent.Send(m) // listen notices a guest that is gone
		close(job.sent)
	}()
	return job
}

func (g *Guest) listen() {
	defer close(g.gone)
	for {
		m, err := g.agent.Receive()
		if err != nil {
			return
		}
		g.mu.Lock()
		job := g.waiting[m.ID]
		if m.Kind == wire.Done {
			delete(g.waiting, m.ID)
		}
		g.mu.Unlock()
		if job != nil {
			job.receive(m)
		}
	}
}
