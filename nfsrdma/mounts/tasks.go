package mounts

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// These start the names of the kernel functions in which a task waits for the NFS client, or for a
// page of any file system.
var (
	nfsWaits  = []string{"rpc_wait", "rpc_killable", "nfs_", "__nfs_"}
	pageWaits = []string{"folio_wait", "__folio_lock", "wait_on_page", "__lock_page"}
)

// waitingTasks returns the tasks that sleep in file I/O on NFS. It reads only /proc, and there nothing
// that asks a file system. Without root it sees only the user's own tasks.
func waitingTasks(ctx context.Context, tree *hosttree.Tree) []facts.WaitingTask {
	var tasks []facts.WaitingTask
	for _, process := range tree.List("/proc", "[0-9]*") {
		for _, dir := range tree.List(process+"/task", "[0-9]*") {
			if ctx.Err() != nil {
				return tasks
			}
			if task, waits := readTask(tree, dir); waits {
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

// stillWaiting returns those of tasks that have not run since they were read.
func stillWaiting(tree *hosttree.Tree, tasks []facts.WaitingTask) []facts.WaitingTask {
	return slices.DeleteFunc(slices.Clone(tasks), func(earlier facts.WaitingTask) bool {
		later, waits := readTask(tree, path.Dir(earlier.Source.Name))
		return !waits || later != earlier
	})
}

func readTask(tree *hosttree.Tree, dir string) (task facts.WaitingTask, waits bool) {
	function := tree.Value(dir + "/wchan")
	startsWith := func(prefix string) bool { return strings.HasPrefix(function, prefix) }
	inNFS := slices.ContainsFunc(nfsWaits, startsWith)
	if !inNFS && !slices.ContainsFunc(pageWaits, startsWith) {
		return task, false
	}
	status := tree.Value(dir + "/status")
	if !strings.HasPrefix(field(status, "State"), "D") {
		return task, false
	}
	task.Source = facts.Source{Name: dir + "/wchan", Text: function}
	task.Switches, _ = strconv.ParseUint(field(status, "voluntary_ctxt_switches"), 10, 64)
	task.DeviceNumber = deviceInUse(tree, dir)
	return task, inNFS || task.DeviceNumber != ""
}

// deviceInUse goes by the descriptor that is the first argument of the task's system call. It is empty
// for a call that names a path.
func deviceInUse(tree *hosttree.Tree, dir string) string {
	call := strings.Fields(tree.Value(dir + "/syscall"))
	if len(call) < 2 {
		return ""
	}
	descriptor, err := strconv.ParseUint(call[1], 0, 31)
	if err != nil {
		return ""
	}
	info := tree.Value(dir + "/fdinfo/" + strconv.FormatUint(descriptor, 10))
	if entry := tree.Mounts.ByID(field(info, "mnt_id")); entry != nil {
		return entry.DeviceNumber
	}
	return ""
}

// field returns the value of a line "NAME: VALUE".
func field(text, name string) string {
	_, rest, _ := strings.Cut("\n"+text, "\n"+name+":")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}
