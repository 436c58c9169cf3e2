//go:build linux

// The agent runs in each guest and does what the host asks over a virtio serial port,
// which works whatever has been done to the guest's network.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab/internal/wire"
)

type agent struct {
	host *wire.Conn
	jobs sync.Map // message ID to *job
}

func main() {
	a := agent{host: wire.NewConn(openPort())}
	for {
		request, err := a.host.Receive()
		switch {
		case errors.Is(err, io.EOF): // no host is attached just now
			time.Sleep(20 * time.Millisecond)
		case err != nil:
			log.Fatal(err)
		default:
			a.handle(request)
		}
	}
}

// openPort waits for the port, which appears a moment after its driver has loaded.
func openPort() *os.File {
	for ; ; time.Sleep(20 * time.Millisecond) {
		ports, _ := filepath.Glob("/dev/vport*")
		for _, port := range ports {
			if fd, err := unix.Open(port, unix.O_RDWR|unix.O_CLOEXEC, 0); err == nil {
				return os.NewFile(uintptr(fd), port)
			}
		}
	}
}

// handle leaves all that could hang on a dead mount to other goroutines.
func (a *agent) handle(m wire.Message) {
	switch m.Kind {
	case wire.Start:
		if err := a.start(m.ID, m.Argv); err != nil {
			a.finish(wire.Message{ID: m.ID}, err)
		}
	case wire.Stdin, wire.Signal:
		if j, running := a.jobs.Load(m.ID); running {
			j.(*job).control(m)
		}
	case wire.Put:
		go func() { a.finish(wire.Message{ID: m.ID}, put(m.Path, m.Data, os.FileMode(m.Number))) }()
	case wire.Get:
		go func() {
			data, err := os.ReadFile(m.Path)
			a.finish(wire.Message{ID: m.ID, Data: data}, err)
		}()
	case wire.Wake:
		a.finish(wire.Message{ID: m.ID}, wake(m.Number, m.Data))
	default:
		a.finish(wire.Message{ID: m.ID}, fmt.Errorf("unknown request %q", m.Kind))
	}
}

func (a *agent) finish(answer wire.Message, err error) {
	answer.Kind = wire.Done
	if err != nil {
		answer.Error = err.Error()
	}
	a.send(answer)
}

func (a *agent) send(m wire.Message) {
	if err := a.host.Send(m); err != nil {
		log.Print(err)
	}
}

func put(path string, data []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path, data, mode); err != nil {
		return err
	}
	return os.Chmod(path, mode)
}

// wake corrects what a saved machine gets wrong: the time has moved on, and every copy
// would draw the same random numbers.
func wake(now int64, seed []byte) error {
	clock := unix.NsecToTimespec(now)
	if err := unix.ClockSettime(unix.CLOCK_REALTIME, &clock); err != nil {
		return err
	}
	random, err := os.OpenFile("/dev/urandom", os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer random.Close()
	if _, err := random.Write(seed); err != nil {
		return err
	}
	// Credit the seed: a guest has no other source, and reseeding needs a generator that is ready.
	if err := unix.IoctlSetPointerInt(int(random.Fd()), unix.RNDADDTOENTCNT, 256); err != nil {
		return err
	}
	return unix.IoctlSetInt(int(random.Fd()), unix.RNDRESEEDCRNG, 0)
}
