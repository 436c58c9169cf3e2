package checks

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// Linux's numbers, whatever system judges the facts.
const (
	errnoNotPermitted = 1
	errnoNoFile       = 2
	errnoNoAccess     = 13
)

// reportVerbs keeps trouble in user space from being blamed for a mount's: on a live host it is a
// suspicion, and so stands behind every other finding.
func reportVerbs(p *diagnosis.Pass, f diagnosis.Sighting) {
	f.Suspicion = p.Host.Run != nil || p.Target != nil
	p.Report(f)
}

// nodesInScope returns the connection manager's node and those of the devices that matter. A container
// is given only some of the devices that it sees, so without a path one usable device is enough.
func nodesInScope(p *diagnosis.Pass) []facts.VerbsNode {
	port, onPath := pathPort(p)
	oneIsEnough := inContainer(p.Host) && slices.ContainsFunc(p.Host.Verbs.Nodes, func(n facts.VerbsNode) bool {
		return n.Device != "" && opens(n)
	})
	return slices.DeleteFunc(slices.Clone(p.Host.Verbs.Nodes), func(n facts.VerbsNode) bool {
		if onPath {
			return n.Device != "" && n.Device != port.Device.Name
		}
		return n.Device != "" && oneIsEnough && !opens(n)
	})
}

func opens(node facts.VerbsNode) bool {
	return node.Path != "" && node.Errno == 0 && node.OpenErrno == 0
}

var verbsChecks = []diagnosis.Check{noDeviceNode, noProvider, memlock}

var noDeviceNode = diagnosis.Check{
	For: condition.NoDeviceNode,
	Run: func(p *diagnosis.Pass) {
		v := p.Host.Verbs
		switch {
		case hasNoDevice(p.Host) && p.Host.Run != nil:
			p.Skip("there is no RDMA device to open")
			return
		case v == nil:
			return
		case v.Unavailable != "":
			p.Skip("%s (%s)", v.Unavailable, v.Advice)
		}
		nodes := nodesInScope(p)
		f := diagnosis.Sighting{Names: diagnosis.Names{"examined": true}}
		for _, node := range nodes {
			if opens(node) {
				continue
			}
			problem := describeNode(p.Host, node, f.Names)
			if f.Title == "" {
				f.Title = "User-space RDMA is unavailable: " + problem
			}
			f.Evidence = append(f.Evidence, facts.Source{Name: "/dev/infiniband", Text: problem})
		}
		switch {
		case f.Title != "":
			reportVerbs(p, f)
		case len(nodes) > 0 && v.ListSource != nil && len(unlisted(p)) == 0:
			p.Vouch("device opens%s", describeMemlock(v))
		case p.Host.Run == nil && v.Nodes == nil && len(v.Listed) > 0:
			p.Vouch("libibverbs lists %s", diagnosis.ShortList(v.Listed))
		}
	},
}

// describeNode says what is wrong with a device file, and adds the name that selects the step for it.
func describeNode(host *facts.Host, node facts.VerbsNode, names diagnosis.Names) string {
	add := func(name, value string) {
		values, _ := names[name].([]string)
		names[name] = slices.Compact(append(values, value))
	}
	module := "ib_uverbs"
	if node.Device == "" {
		module = "rdma_ucm"
	}
	refused := node.Errno == errnoNoAccess || node.Errno == errnoNotPermitted
	switch {
	case node.Path == "" && !isRunning(moduleOf(host, module)):
		add("unloaded", module)
		return module + " is not loaded"
	case node.Path == "":
		add("failing", module)
		return module + " is loaded and offers no device file"
	case node.Errno == errnoNoFile && inContainer(host):
		add("withheld", node.Path)
		return node.Path + " does not exist in this container"
	case node.Errno == errnoNoFile:
		add("deleted", path.Base(node.Path)) // The kernel makes the file only once, and udev never.
		return node.Path + " does not exist"
	case node.Errno == errnoNotPermitted && inContainer(host):
		add("withheld", node.Path)
		return "this container may not open " + node.Path
	case refused && (host.Run == nil || !host.Run.Root):
		add("root_only", node.Path)
		return "this user may not open " + node.Path
	case refused:
		add("filtered", node.Path)
		return "even root may not open " + node.Path
	case node.Errno != 0:
		add("failing", node.Path)
		return fmt.Sprintf("opening %s gives %v", node.Path, codes.Errno(node.Errno))
	}
	add("mismatched", node.Device)
	return fmt.Sprintf("libibverbs cannot open %s: %v", node.Device, codes.Errno(node.OpenErrno))
}

// unlisted returns the devices that the kernel offers to user space and libibverbs passes over.
func unlisted(p *diagnosis.Pass) (names []string) {
	v := p.Host.Verbs
	if v == nil || v.ListSource == nil {
		return nil
	}
	for _, d := range devicesInScope(p) {
		// libibverbs also passes over a device whose file is missing, which is another finding.
		hidden := slices.ContainsFunc(v.Nodes, func(n facts.VerbsNode) bool { return n.Device == d.Name && !opens(n) })
		// A pasted list may have been cut, so only an empty one proves anything.
		if !hidden && !slices.Contains(v.Listed, d.Name) && (v.Nodes != nil || len(v.Listed) == 0) {
			names = append(names, d.Name)
		}
	}
	return names
}

var noProvider = diagnosis.Check{
	For: condition.NoProvider,
	Run: func(p *diagnosis.Pass) {
		if names := unlisted(p); len(names) > 0 {
			f := diagnosis.Sighting{
				Title:    "The kernel has " + diagnosis.ShortList(names) + ", but libibverbs finds no provider for it",
				Evidence: evidence(*p.Host.Verbs.ListSource),
			}
			// Beside devices that work, one that no mount uses is mostly the board's Ethernet adapter.
			if _, onPath := pathPort(p); !onPath && len(p.Host.Verbs.Listed) > 0 {
				f.Severity = diagnosis.Info
			}
			reportVerbs(p, f)
		}
	},
}

func describeMemlock(v *facts.Verbs) string {
	switch {
	case v.Memlock == nil:
		return ""
	case *v.Memlock < 0 || v.MemlockExempt:
		return "; memlock unlimited"
	}
	return "; memlock " + units.Bytes(*v.Memlock)
}

var memlock = diagnosis.Check{
	For: condition.VerbsMemlock, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		const enough = 4 << 20 // a few buffers of NFS's largest transfer; current kernels allow 8 MiB
		v := p.Host.Verbs
		if v == nil || v.Memlock == nil || v.MemlockExempt ||
			*v.Memlock < 0 || *v.Memlock >= enough || hasNoDevice(p.Host) {
			return
		}
		limit := units.Bytes(*v.Memlock)
		ulimit := facts.Source{Name: "ulimit -l", Text: fmt.Sprint(*v.Memlock >> 10)}
		f, who := diagnosis.Sighting{Evidence: evidence(cmp.Or(v.MemlockSource, ulimit))}, "user"
		if inContainer(p.Host) {
			f.Condition, who = condition.MemlockOfContainer, "container"
		}
		f.Title = fmt.Sprintf("This %s may lock only %s of memory, too little for RDMA programs", who, limit)
		reportVerbs(p, f)
	},
}
