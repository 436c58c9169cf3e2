package checks

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// Linux's numbers, whatever system judges the facts.
const (
	errnoNotPermitted = 1
	errnoNoFile       = 2
	errnoNoAccess     = 13
)

const kernelNeedsNoVerbs = " The kernel's NFS does not depend on it, but rping, perftest and this program's own RDMA tests do."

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
	oneIsEnough := inContainer(p.Host) && slices.ContainsFunc(p.Host.Verbs.Nodes, func(n facts.VerbsNode) bool { return n.Device != "" && opens(n) })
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
		var f diagnosis.Sighting
		for _, node := range nodes {
			if opens(node) {
				continue
			}
			problem, fix := describeNode(p.Host, node)
			if f.Title == "" {
				f.Title = "User-space RDMA is unavailable: " + problem
			}
			if !slices.Contains(f.Fix, fix) {
				f.Fix = append(f.Fix, fix)
			}
			f.Evidence = append(f.Evidence, facts.Source{Name: "/dev/infiniband", Text: problem})
		}
		switch {
		case f.Title != "":
			reportVerbs(p, f)
		case len(nodes) > 0 && v.ListSource != nil && len(unlisted(p)) == 0:
			p.Vouch("device opens%s", describeMemlock(v))
		case p.Host.Run == nil && v.Nodes == nil && len(v.Listed) > 0:
			p.Vouch("libibverbs lists %s", few(v.Listed))
		}
	},
}

func describeNode(host *facts.Host, node facts.VerbsNode) (problem, fix string) {
	const passIn = "Give the container the device files:  --device /dev/infiniband"
	module, class := "ib_uverbs", "infiniband_verbs"
	if node.Device == "" {
		module, class = "rdma_ucm", "misc"
	}
	refused := node.Errno == errnoNoAccess || node.Errno == errnoNotPermitted
	switch {
	case node.Path == "" && !isRunning(moduleOf(host, module)):
		return module + " is not loaded", "Load " + module + ":  modprobe " + module
	case node.Path == "":
		return module + " is loaded and offers no device file", "See what it says:  dmesg | grep -iE 'uverbs|ucm'"
	case node.Errno == errnoNoFile && inContainer(host):
		return node.Path + " does not exist in this container", passIn
	case node.Errno == errnoNoFile:
		// The kernel makes a node once, when the device appears, and udev makes none.
		name := path.Base(node.Path)
		return node.Path + " does not exist", fmt.Sprintf("Make %s again:  mkdir -p /dev/infiniband && mknod -m 666 %s c $(tr : ' ' < %s)",
			name, diagnosis.Shell(node.Path), diagnosis.Shell(path.Join("/sys/class", class, name, "dev")))
	case node.Errno == errnoNotPermitted && inContainer(host):
		return "this container may not open " + node.Path, passIn
	case refused && (host.Run == nil || !host.Run.Root):
		return "this user may not open " + node.Path,
			"Run this as root, which adds the RDMA tests. rdma-core's udev rules open the files to everyone."
	case refused:
		return "even root may not open " + node.Path, "Look for a device filter (systemd's DevicePolicy) or an SELinux denial."
	case node.Errno != 0:
		return fmt.Sprintf("opening %s gives %v", node.Path, codes.Errno(node.Errno)), "See what the driver says:  dmesg | tail"
	}
	return fmt.Sprintf("libibverbs cannot open %s: %v", node.Device, codes.Errno(node.OpenErrno)),
		"Install the rdma-core that belongs to the kernel's drivers: both from the distribution, or both from the vendor."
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
				Title: "The kernel has " + few(names) + ", but libibverbs finds no provider for it", Evidence: evidence(*p.Host.Verbs.ListSource),
			}
			// Off any path and beside devices that work, it is the board's Ethernet adapter more often than not.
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
		if v == nil || v.Memlock == nil || v.MemlockExempt || *v.Memlock < 0 || *v.Memlock >= enough || hasNoDevice(p.Host) {
			return
		}
		reportVerbs(p, diagnosis.Sighting{
			Title:    "This user may lock only " + units.Bytes(*v.Memlock) + " of memory, too little for RDMA programs",
			Evidence: evidence(cmp.Or(v.MemlockSource, facts.Source{Name: "ulimit -l", Text: fmt.Sprint(*v.Memlock >> 10)})),
		})
	},
}
