// Package end does one end's share of a traffic test. The client and the server use it alike.
package end

import (
	"context"
	"errors"
	"math"
	"net/netip"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/ports"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
)

var sysfs = ports.Tree{FS: os.DirFS(ports.Dir)}

// End holds at most one connection at a time, and what was seen over all of them.
type End struct {
	local  netip.Addr
	terms  wire.Hello
	view   facts.TrafficEnd
	before facts.Counters

	conn *verbs.Conn
	pump *verbs.Pump
}

// New returns an end that the peer reaches at local.
func New(local netip.Addr, wanted facts.PortChoice, terms wire.Hello) *End {
	e := &End{local: local, terms: terms, view: facts.TrafficEnd{Wanted: wanted, Memlock: memlock()}}
	if owner, err := verbs.Locate(local); err == nil {
		e.view.Route = facts.PortChoice{Device: owner.Device, Port: owner.Port}
	} else {
		e.view.Route = sysfs.Owner(local) // RoCE needs no connection manager to tell
	}
	e.note(facts.Endpoint{Device: e.view.Route.Device, Port: e.view.Route.Port})
	return e
}

func memlock() *int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_MEMLOCK, &limit) != nil || limit.Cur >= math.MaxInt64 {
		return nil
	}
	return new(int64(limit.Cur))
}

// Window is how many messages this host can have in flight. Adapters lock their queues' memory too.
func Window() int {
	if limit := memlock(); limit != nil && *limit < 1<<20 {
		return 16
	}
	return 128
}

// note records what was selected, and starts to count on a port that is new.
func (e *End) note(selected facts.Endpoint) {
	last := e.view.Endpoint
	switch {
	case selected.Device == "":
		return
	case selected.Device != last.Device || selected.Port != last.Port:
		e.before = counters.Read("/", selected.Device, selected.Port)
		e.view.Rate, e.view.PCIe = sysfs.Limits(selected.Device, selected.Port)
	case selected.GIDIndex == nil && last.GIDIndex != nil:
		return // a failed attempt knows less than a connection did
	}
	e.view.Endpoint = selected
}

// View is what this end has seen so far, without the counters.
func (e *End) View() facts.TrafficEnd { return e.view }

// Report is View with the changes in the port's counters.
func (e *End) Report() facts.TrafficEnd {
	view := e.view
	if e.before != nil {
		view.CounterChanges = counters.Read("/", view.Endpoint.Device, view.Endpoint.Port).Since(e.before)
	}
	return view
}

// Connected reports whether steps can run.
func (e *End) Connected() bool { return e.pump != nil }

// Disconnect frees the connection and its memory, if there is one.
func (e *End) Disconnect() {
	if e.conn != nil {
		_ = e.conn.Close()
	}
	e.conn, e.pump = nil, nil
}

// Target tells the peer where this end's memory is.
func (e *End) Target() verbs.Target {
	if e.pump == nil {
		return verbs.Target{}
	}
	return e.pump.Target()
}

// register takes as much memory as the locked-memory limit allows.
func (e *End) register() (err error) {
	const smallest = 2 << 10 // half a page
	size := e.terms.MaxSize
	if e.view.Shrunk != nil && e.view.MaxSize > 0 {
		size = e.view.MaxSize
	}
	for {
		if e.pump, err = e.conn.NewPump(size, e.terms.Window); err == nil {
			e.view.MaxSize = size
			return nil
		}
		var failed *verbs.Error
		if !errors.As(err, &failed) || failed.Stage != facts.StageRegister ||
			!errors.Is(err, syscall.ENOMEM) || size <= smallest {
			return err
		}
		if e.view.Shrunk == nil {
			e.view.Shrunk = &failed.RDMAFailure
		}
		// Some drivers log each refusal, so go straight to a size that can fit.
		for size /= 2; e.view.Memlock != nil && int64(2*size) > *e.view.Memlock && size > smallest; {
			size /= 2
		}
	}
}

// Conclude turns the error of a connect or a step into an outcome, and drops a broken connection.
func (e *End) Conclude(outcome wire.Outcome, err error) wire.Outcome {
	if err == nil {
		return outcome
	}
	e.Disconnect()
	outcome.Failure = &facts.RDMAFailure{Stage: facts.StageOpen, Message: err.Error()}
	if failed, ok := errors.AsType[*verbs.Error](err); ok {
		outcome.Failure = &failed.RDMAFailure
		e.note(failed.Endpoint)
	}
	if errors.As(err, new(ports.ChoiceError)) {
		outcome.Failure.Stage = facts.StageSelect
	}
	if errors.Is(err, context.Canceled) {
		outcome.Failure, outcome.Aborted = nil, true
	}
	return outcome
}
