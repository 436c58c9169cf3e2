// Package observe turns a host's /sys and /proc, and the live kernel's answers, into facts.
//
// The observers take a root. "/" is the running host. Any other is a copy of a host's /sys and /proc,
// such as an unpacked sos archive, whose links are never followed to the outside.
//
// A read that blocks is given up after two seconds and becomes a [facts.Gap]. Its thread stays in the
// kernel, where it can keep the process from exiting: observe a live host from a process that can be
// abandoned.
package observe

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
)

// observer fills in one host. Each of its goroutines owns a field of the host, and all share Gaps.
type observer struct {
	ctx  context.Context
	root hostfs.Dir
	host *facts.Host

	gapsLock sync.Mutex
}

// Host returns a host's name, system, modules, PCI and RDMA devices, verbs and network, and the gaps
// in them. It reads no port counters.
func Host(ctx context.Context, root string) *facts.Host {
	host := &facts.Host{}
	o := &observer{ctx: ctx, root: hostfs.Open(root), host: host}
	if o.root.Live() && runtime.GOOS != "linux" {
		o.addGap(facts.Gap{
			Layer: string(diagnosis.Adapter), What: "RDMA devices", Reason: "only Linux hosts can be examined",
			Advice: "run it on the NFS client",
		})
		return host
	}

	var software []facts.Software
	together(func() {
		o.system()
		o.modules()
	}, o.pci, o.devices, func() { software = o.software() })
	host.System.Software = software
	together(o.verbs, o.network)
	o.completeTables()
	o.dropMisreadRates()
	o.sortGaps()
	return host
}

// attempt runs read under the deadline of hostfs.Within, and records a gap if that ends it.
func attempt[T any](o *observer, layer diagnosis.Layer, what string, read func(root hostfs.Dir) T) (T, error) {
	result, err := hostfs.Within(o.ctx, o.root, read)
	if err != nil {
		gap := facts.Gap{Layer: string(layer), What: what, Reason: "the run ended before it was read"}
		if blocked, ok := errors.AsType[*hostfs.BlockedError](err); ok {
			gap.Reason, gap.Blocked = blocked.Error(), true
		}
		o.addGap(gap)
	}
	return result, err
}

func (o *observer) addGap(gap facts.Gap) {
	o.gapsLock.Lock()
	defer o.gapsLock.Unlock()
	if !slices.Contains(o.host.Gaps, gap) {
		o.host.Gaps = append(o.host.Gaps, gap)
	}
}

func (o *observer) wasBlocked(what string) bool {
	o.gapsLock.Lock()
	defer o.gapsLock.Unlock()
	return slices.ContainsFunc(o.host.Gaps, func(gap facts.Gap) bool { return gap.Blocked && gap.What == what })
}

// sortGaps undoes the order in which the goroutines happened to finish.
func (o *observer) sortGaps() {
	slices.SortStableFunc(o.host.Gaps, func(a, b facts.Gap) int { return strings.Compare(a.What, b.What) })
}

// each visits all items at once, so that their deadlines run side by side.
func each[T any](items []T, visit func(*T)) {
	var all sync.WaitGroup
	for i := range items {
		all.Go(func() {
			defer crash.Guard()
			visit(&items[i])
		})
	}
	all.Wait()
}

func together(steps ...func()) {
	each(steps, func(step *func()) { (*step)() })
}

func (o *observer) system() {
	seen, _ := attempt(o, diagnosis.Modules, "the kernel's version", func(root hostfs.Dir) facts.Host {
		kernel := root.Sub("proc/sys/kernel")
		system := facts.System{
			Kernel: kernel.Text("osrelease"), Distribution: root.Value("etc/os-release", "PRETTY_NAME"),
		}
		if system.Kernel != "" {
			system.KernelSource = kernel.Source("osrelease", system.Kernel)
		}
		observeContainer(root, &system)
		return facts.Host{Name: kernel.Text("hostname"), System: system}
	})
	o.host.Name, o.host.System = seen.Name, seen.System
}
