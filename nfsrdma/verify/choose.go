package verify

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// reachMount makes the smallest call that no cache can answer.
func (e *engine) reachMount() error {
	mount := e.target.Mount
	if mount == nil {
		return nil
	}
	e.begin("asking the mount", 0)
	if probe := e.probe(); probe != nil && probe.NotRun == "" && !probe.Connected() {
		// Most likely the mount is dead too, and only needs to confirm it.
		defer func(usual clock) { e.clock.step = usual.step }(e.clock)
		e.clock.step = min(e.clock.step, confirmationTime(probe))
	}
	way, err := act(e, facts.Operation{Call: facts.CallStat, Path: mount.MountPoint}, func() error {
		return walkTo(mount.MountPoint)
	})
	if err != nil {
		return err
	}
	if way.is(syscall.EACCES, syscall.ENOENT) {
		return e.decline(fmt.Sprintf("cannot get to %s: %s", mount.MountPoint, way.reason()))
	}
	// Calls take the connections in turn. One that is dead must not meet a write, which looks like a frozen volume.
	for range max(1, 2*len(mount.Transports)-1) {
		if err := e.askMount(); err != nil {
			return err
		}
	}
	// An idle mount has just made a new connection, which is no sign of trouble in what follows.
	e.counts.mount = e.countMount()
	return nil
}

// confirmationTime is how long a mount may take to contradict a probe that got no answer. A server that shows
// signs of being merely slow gets longer.
func confirmationTime(probe *facts.Probe) time.Duration {
	tcp := probe.TCP.NFS
	slowOverTCP := tcp != nil && (tcp.Failure == nil || !tcp.Failure.Connecting) && tcp.Took > brisk
	if slowOverTCP || len(probe.Nulls) > 0 {
		return hangThreshold
	}
	return hangThreshold / 2
}

func (e *engine) askMount() error {
	mount := e.target.Mount
	answer, err := e.space(mount.MountPoint)
	switch {
	case err != nil || answer.Errno == 0:
		return err
	case strings.HasPrefix(mount.Options["sec"], "krb5") && !answer.is(syscall.ESTALE, syscall.EIO):
		return e.decline(fmt.Sprintf("the mount wants a Kerberos ticket (%s); run kinit", answer.reason()))
	}
	return e.fail(answer.Operation)
}

func (e *engine) space(path string) (outcome[space], error) {
	return call(e, facts.Operation{Call: facts.CallStatfs, Path: path}, func() (space, error) {
		return e.system.statfs(path)
	})
}

// chooseFile opens the file to be read: the one given, else one that it writes, else one that it finds.
func (e *engine) chooseFile() error {
	path := cmp.Or(e.File, e.Path)
	if e.Create {
		path = filepath.Dir(e.File)
	}
	subject, err := e.inspect(path)
	if err != nil {
		return err
	}
	e.examineOwner(path, subject)
	switch {
	case subject.regular && !e.Create:
		return e.openExisting(path, facts.FileGiven)
	case e.File != "" && !e.Create:
		return e.refuse(path + " is not a regular file")
	case !subject.directory:
		return e.refuse(path + " is neither a regular file nor a directory")
	case e.Checksum != "":
		return e.refuse("a checksum needs the file that it belongs to, and " + path + " is a directory")
	case e.ReadOnly:
		e.result.NoScratch = "this run writes nothing"
	default:
		if written, err := e.writePattern(path); written || err != nil {
			return err
		}
	}
	found, err := e.search(path, subject.device)
	if err != nil {
		return err
	}
	if found == "" {
		return e.decline(e.noFileFound())
	}
	return e.openExisting(found, facts.FileFound)
}

func (e *engine) inspect(path string) (status, error) {
	e.begin("looking at "+path, 0)
	subject, err := call(e, facts.Operation{Call: facts.CallStat, Path: path}, func() (status, error) {
		return statPath(path)
	})
	if err == nil {
		err = e.checkAccess(subject.Operation)
	}
	if mount := e.target.Mount; err == nil && mount != nil && mount.DeviceNumber != "" &&
		mount.DeviceNumber != subject.value.device {
		if e.File != "" {
			return status{}, e.refuse(fmt.Sprintf("%s is not on the mount %s", path, mount.MountPoint))
		}
		return status{}, e.decline(fmt.Sprintf("%s leads to another file system than this mount", path))
	}
	return subject.value, err
}

// checkAccess sorts the errors of reaching a path. The mount has just answered, so a denial is the path's own.
func (e *engine) checkAccess(o facts.Operation) error {
	switch errno := syscall.Errno(o.Errno); errno {
	case 0:
		return nil
	case syscall.ENOENT, syscall.ENOTDIR, syscall.ELOOP, syscall.ENAMETOOLONG:
		if e.result.Origin == facts.FileFound {
			return e.decline(o.Path + " was removed before it could be read")
		}
		return e.refuse(fmt.Sprintf("%s: %s", o.Path, errno))
	case syscall.EACCES, syscall.EPERM:
		return e.mayNotRead(o.Path)
	case syscall.EAGAIN, syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM:
		return e.decline(fmt.Sprintf("cannot open %s now: %s", o.Path, errno))
	}
	return e.fail(o)
}

func (e *engine) mayNotRead(path string) error {
	if err := e.examineDenial(path, facts.MayRead); err != nil {
		return err
	}
	return e.decline(fmt.Sprintf("this user may not read %s; run as a user who may", path))
}

func (e *engine) open(operation facts.Operation, flags int, mode uint32) (outcome[*file], error) {
	nfs := e.target.Mount != nil
	return call(e, operation, func() (*file, error) { return openFile(e.system, operation.Path, flags, mode, nfs) })
}

func (e *engine) openExisting(path string, origin facts.FileOrigin) error {
	e.result.File, e.result.Origin = path, origin
	e.begin("opening "+path, 0)
	opened, err := e.open(facts.Operation{Call: facts.CallOpen, Path: path}, syscall.O_RDONLY, 0)
	if err == nil {
		err = e.checkAccess(opened.Operation)
	}
	if err != nil {
		return err
	}
	e.adopt(opened.value)
	if e.opened, err = e.stat(); err != nil {
		return err
	}
	if e.result.Size = e.opened.size; e.result.Size == 0 {
		return e.decline(path + " is empty")
	}
	return nil
}

func (e *engine) adopt(f *file) {
	e.file, e.exported, e.result.Cached = f, nil, !f.direct
	resolved, _ := f.realPath()
	if pid := hosttree.ProcessOf(e.target.Name); pid != 0 {
		resolved = hosttree.RootOf(pid) + resolved // The kernel spells it as that process's namespace does.
	}
	if below, onMount := e.belowMount(resolved); onMount {
		e.exported = &below
	}
}

// belowMount returns the way from the target's mount point to a path, if it lies there.
func (e *engine) belowMount(path string) (string, bool) {
	if e.target.Mount == nil {
		return "", false
	}
	below, err := filepath.Rel(e.target.Mount.MountPoint, path)
	return below, err == nil && filepath.IsLocal(below)
}

func (e *engine) stat() (status, error) {
	now, err := call(e, facts.Operation{Call: facts.CallStat, Path: e.result.File}, e.file.stat)
	if err == nil && now.Errno != 0 {
		err = e.fail(now.Operation)
	}
	return now.value, err
}
