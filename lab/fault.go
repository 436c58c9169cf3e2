package lab

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Fault is a named change to a healthy lab. Not all of them do harm: some only look as if they might.
type Fault struct {
	Name    string
	Summary string

	needs        *addOn
	inject, undo []step
}

// Faults returns the catalogue, from the bottom of the stack up.
func Faults() []Fault {
	return slices.Concat(harmless, hostFaults, networkFaults, routedFaults, serviceFaults, storageFaults)
}

// CanUndo says whether Undo makes the lab healthy again. If not, start a new one.
func (f Fault) CanUndo() bool { return f.undo != nil }

// Inject applies the fault of that name.
func (l *Lab) Inject(ctx context.Context, name string) error {
	fault, err := findFault(name)
	if err != nil {
		return err
	}
	if fault.needs != nil {
		if err := l.install(ctx, fault.needs); err != nil {
			return err
		}
	}
	return l.take(ctx, "injecting "+name, fault.inject)
}

// Undo takes back the fault of that name, and leaves the export mounted. A mount that hung needs
// some seconds more to reconnect.
func (l *Lab) Undo(ctx context.Context, name string) error {
	fault, err := findFault(name)
	if err != nil {
		return err
	}
	if !fault.CanUndo() {
		return fmt.Errorf("%s cannot be undone: start a new lab", name)
	}
	return l.take(ctx, "undoing "+name, fault.undo)
}

func findFault(name string) (Fault, error) {
	for _, fault := range append(Faults(), AddOnFaults()...) {
		if fault.Name == name {
			return fault, nil
		}
	}
	return Fault{}, fmt.Errorf("the lab has no fault %q", name)
}

func (l *Lab) take(ctx context.Context, doing string, all []step) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for _, step := range all {
		if err := step(ctx, l); err != nil {
			return fmt.Errorf("%s: %w", doing, err)
		}
	}
	return nil
}

// step is one action of a fault. Its scripts can use the functions of recipe/library.sh.
type step func(context.Context, *Lab) error

func steps(all ...step) []step { return append([]step{}, all...) }

func onClient(script string) step {
	return func(ctx context.Context, l *Lab) error { return l.Client.administer(ctx, script) }
}

func onServer(script string) step {
	return func(ctx context.Context, l *Lab) error { return l.Server.administer(ctx, script) }
}

func onBoth(script string) step {
	return func(ctx context.Context, l *Lab) error {
		return l.each(func(g *Guest) error { return g.administer(ctx, script) })
	}
}

var (
	unmount = onClient("unmount_all")
	mount   = onClient("mount_rdma")
	remount = onClient("unmount_all; mount_rdma")
)

// wrapClient runs the client's later commands under another, or with none given no longer does.
func wrapClient(key string, command ...string) step {
	return func(_ context.Context, l *Lab) error {
		l.Client.mu.Lock()
		defer l.Client.mu.Unlock()
		l.Client.wrappers[key] = command
		return nil
	}
}

// clientCarrier plugs the client's cable in or pulls it, and waits until its kernel has noticed.
func clientCarrier(up bool) step {
	state := "DOWN"
	if up {
		state = "ACTIVE"
	}
	return func(ctx context.Context, l *Lab) error {
		if err := l.Client.machine.SetCarrier(up); err != nil {
			return err
		}
		return l.Client.administer(ctx, "eventually grep -q "+state+" /sys/class/infiniband/rxe0/ports/1/state")
	}
}

func plugClientInAfter(delay time.Duration) step {
	return func(_ context.Context, l *Lab) error {
		time.AfterFunc(delay, func() { _ = l.Client.machine.SetCarrier(true) }) // the lab may be closed by then
		return nil
	}
}
