package live

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// process returns the process whose view of the mounts is asked about, or 0. A path may name it too.
func (o *Options) process() int {
	return cmp.Or(o.PID, hosttree.ProcessOf(o.Target), hosttree.ProcessOf(o.Verify.File))
}

// throughProcess turns the paths that the process would use into those by which this host reaches the same files.
func (o *Options) throughProcess() error {
	if o.PID == 0 {
		return nil
	}
	if _, _, isRemote := o.splitServer(); isRemote {
		return errors.New("--pid takes a path that the process sees, not SERVER:/EXPORT")
	}
	// Reading the link asks no file system.
	directory, err := os.Readlink(fmt.Sprintf("/proc/%d/cwd", o.PID))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("no process %d is running; give its ID as the host sees it", o.PID)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("this user may not look at process %d; run as root", o.PID)
	case err != nil:
		return err
	}
	for _, name := range []*string{&o.Target, &o.Verify.File} {
		switch {
		case *name == "", hosttree.ProcessOf(*name) == o.PID:
		case path.IsAbs(*name):
			*name = hosttree.RootOf(o.PID) + *name
		default:
			*name = hosttree.RootOf(o.PID) + directory + "/" + *name
		}
	}
	return nil
}

// mountsToTest returns the RDMA mounts of the host, or of the process. A process that has none is asked about its
// others.
func mountsToTest(mounts []facts.Mount, pid int) ([]*facts.Mount, error) {
	var visible, rdma []*facts.Mount
	for i := range mounts {
		m := &mounts[i]
		if m.Covered || hosttree.ProcessOf(m.MountPoint) != pid {
			continue
		}
		visible = append(visible, m)
		if m.OverRDMA() || m.AskedForRDMA() {
			rdma = append(rdma, m)
		}
	}
	switch {
	case pid == 0 || rdma != nil:
		return rdma, nil
	case visible == nil:
		return nil, fmt.Errorf("process %d sees no NFS mount", pid)
	}
	return visible, nil
}

// usesOwnNetwork reports whether the mounts in question were made in the process's network namespace, not in ours.
func (r *run) usesOwnNetwork() bool {
	isOurs := func(t facts.Target) bool { return t.Mount == nil || !t.Mount.FromOtherNetwork() }
	if r.process() == 0 || slices.ContainsFunc(r.host.Targets, isOurs) {
		return false
	}
	ours, _ := os.Readlink("/proc/self/ns/net")
	its, err := os.Readlink(fmt.Sprintf("/proc/%d/ns/net", r.process()))
	return err == nil && its != ours
}

// outOfReach reports whether an RDMA mount was handed to a container that has no RDMA path of its own to the server.
// What became of calls from here would say nothing about the mount.
func outOfReach(t *facts.Target) bool {
	return t.Mount != nil && t.Mount.OverRDMA() && t.Mount.FromOtherNetwork() && (t.Path == nil || t.Path.Device == "")
}
