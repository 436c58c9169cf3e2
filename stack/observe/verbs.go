package observe

import (
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/prometheus/procfs"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
)

const capIPCLock = 1 << 14

// verbs describes this process's access, which a copy of a host cannot show.
func (o *observer) verbs() {
	if !o.root.Live() {
		return
	}
	var names []string
	for _, d := range o.host.Devices {
		names = append(names, d.Name)
	}
	// libibverbs would open the dead adapter too, and wait.
	open := len(names) > 0 && !slices.ContainsFunc(o.host.Devices, func(d facts.Device) bool { return d.Blocked })
	o.host.Verbs, _ = attempt(o, diagnosis.Verbs, "user-space verbs", func(root hostfs.Dir) *facts.Verbs {
		v := &facts.Verbs{}
		readMemlock(v)
		root.Doing("loading the RDMA libraries")
		if unavailable, ok := errors.AsType[*verbs.UnavailableError](verbs.Load()); ok {
			v.Unavailable, v.Advice = unavailable.Detail, unavailable.Advice
		}
		if open {
			v.Nodes = readNodes(root, names)
			if v.Unavailable == "" {
				openDevices(root, v)
			}
		}
		return v
	})
}

func readMemlock(v *facts.Verbs) {
	self, err := procfs.Self()
	if err != nil {
		return
	}
	if limits, err := self.Limits(); err == nil {
		v.Memlock = new(int64(-1))
		if limits.LockedMemory <= math.MaxInt64 {
			*v.Memlock = int64(limits.LockedMemory)
		}
	}
	// Root in a container usually lacks the capability, so the user's ID would not tell.
	if status, err := self.NewStatus(); err == nil {
		v.MemlockExempt = status.CapEff&capIPCLock != 0
	}
}

func readNodes(root hostfs.Dir, devices []string) []facts.VerbsNode {
	paths := map[string]string{}
	class := root.Sub("sys/class/infiniband_verbs")
	for _, name := range class.Names() {
		if device := class.Sub(name).Text("ibdev"); device != "" {
			paths[device] = "/dev/infiniband/" + name
		}
	}
	if root.Has("sys/class/misc/rdma_cm") || root.Has("dev/infiniband/rdma_cm") {
		paths[""] = "/dev/infiniband/rdma_cm"
	}
	var nodes []facts.VerbsNode
	for _, device := range append(devices, "") {
		node := facts.VerbsNode{Device: device, Path: paths[device]}
		if node.Path != "" {
			root.Doing(node.Path)
			// Only opening it shows the refusal of a container's device filter.
			if file, err := os.OpenFile(node.Path, os.O_RDWR, 0); err == nil {
				file.Close()
			} else if errno, ok := errors.AsType[syscall.Errno](err); ok {
				node.Errno = int(errno)
			}
		}
		nodes = append(nodes, node)
	}
	return nodes
}

func openDevices(root hostfs.Dir, v *facts.Verbs) {
	// One call opens them all, and a host with many virtual functions needs time for each.
	root.Expect("opening the devices with libibverbs", len(v.Nodes))
	found, err := verbs.Devices()
	if err != nil {
		v.ListSource = &facts.Source{Name: "libibverbs", Text: err.Error()}
		return
	}
	for _, device := range found {
		v.Listed = append(v.Listed, device.Name)
		if i := slices.IndexFunc(v.Nodes, func(n facts.VerbsNode) bool { return n.Device == device.Name }); i >= 0 {
			v.Nodes[i].OpenErrno = device.OpenErrno
		}
	}
	v.ListSource = &facts.Source{Name: "libibverbs", Text: "lists no device"}
	if len(found) > 0 {
		v.ListSource.Text = "lists " + strings.Join(v.Listed, " ")
	}
}
