package processes

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// wait is a thread's uninterruptible sleep.
type wait struct {
	Task facts.WaitingTask
	// Relevant is false for a wait that has nothing to do with NFS.
	Relevant bool
	// Call stays the same while the thread stays in one system call, in which it may wake to try again.
	Call string
}

// These start the names of kernel functions.
var (
	inNFS = []string{
		"rpc_", "__rpc_", "nfs_", "__nfs_", "nfs3_", "nfs4_", "_nfs4_", "nfs41_", "nfs42_", "pnfs_", "nlmclnt_",
	}
	// inAnyFileSystem are waits for a page, a name, a directory or write-back.
	inAnyFileSystem = []string{
		"folio_wait", "__folio_lock", "wait_on_page", "__lock_page", "d_alloc_parallel", "rwsem_down_",
		"wb_wait_for_completion", "sync_inodes_sb",
	}
	// inDelay are the pauses after NFS4ERR_DELAY, NFS4ERR_GRACE and NFS3ERR_JUKEBOX, as compilers inline them.
	inDelay           = []string{"nfs4_delay", "nfs4_handle_exception", "nfs3_rpc_wrapper"}
	inLocalFileSystem = []string{"ext4_", "xfs_", "btrfs_", "shmem_", "blkdev_", "do_swap_page", "fuse_", "ll_", "zpl_"}

	// killable and unkillable are the innermost functions that decide how a thread sleeps.
	killable = []string{
		"nfs_direct_wait", "nfs_file_direct_", "filemap_update_page", "filemap_get_pages", "filemap_read",
		"generic_file_buffered_read", "filemap_fault",
	}
	unkillable = []string{
		"folio_wait_writeback", "wait_on_page_writeback", "__filemap_fdatawait_range", "nfs_wait_on_request",
		"d_alloc_parallel", "wb_wait_for_completion", "sync_inodes_sb",
	}
)

// operations names a wait by a function on its stack. The first that fits counts.
var operations = []struct {
	name      string
	functions []string
}{
	{"exit", []string{"do_exit"}},
	{"close", []string{"filp_close", "filp_flush", "__fput", "nfs_file_flush", "nfs4_file_flush"}},
	{"sync", []string{"nfs_file_fsync", "ksys_sync", "sync_inodes_sb", "wb_wait_for_completion"}},
	{"page fault", []string{"filemap_fault", "nfs_vm_page_mkwrite"}},
	{"read", []string{"nfs_file_read", "nfs_file_direct_read", "nfs_file_splice_read"}},
	{"write", []string{"nfs_file_write", "nfs_file_direct_write"}},
	{"readdir", []string{"iterate_dir", "nfs_readdir"}},
	{"statfs", []string{"nfs_statfs"}},
	{"lock", []string{"nfs_lock", "nfs_flock", "nlmclnt_"}},
	{"mount", []string{"nfs_get_tree", "nfs_kill_super", "nfs_umount_begin"}},
	{"open", []string{"path_openat", "do_filp_open", "nfs_atomic_open", "nfs4_file_open"}},
	{"stat", []string{"nfs_getattr"}},
	{"lookup", []string{"filename_lookup", "link_path_walk", "nfs_lookup", "d_alloc_parallel"}},
}

// frames are the functions on a thread's kernel stack, the innermost first.
type frames []string

func startsWithAny(function string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(function, prefix) })
}

func (f frames) include(prefixes []string) bool {
	return slices.ContainsFunc(f, func(function string) bool { return startsWithAny(function, prefixes) })
}

// frames has only the function that sleeps, unless root asks.
func (p *procFiles) frames(dir string) frames {
	found := frames{strings.TrimSpace(string(p.read(dir + "/wchan")))}
	for line := range strings.Lines(string(p.read(dir + "/stack"))) {
		_, function, _ := strings.Cut(line, "] ")
		function, _, _ = strings.Cut(function, "+")
		found = append(found, function)
	}
	// Some kernels between 5.12 and 5.15 show no wchan.
	if len(found) > 1 && len(found[0]) <= len("0") {
		return found[1:]
	}
	return slices.Compact(found)
}

func (p *procFiles) wait(pid, thread int) (w wait) {
	dir := threadDir(pid, thread)
	stack := p.frames(dir)
	isNFS := stack.include(inNFS)
	if !isNFS && (!startsWithAny(stack[0], inAnyFileSystem) || stack.include(inLocalFileSystem)) {
		return w
	}
	call := string(p.read(dir + "/syscall"))
	file, hasFile := p.fileOf(dir, call)
	if !isNFS && hasFile && file.device == "" {
		return w
	}
	w.Relevant, w.Call = true, call+string(p.read(dir+"/io"))
	w.Task = facts.WaitingTask{
		DeviceNumber: file.device, MayBeLocal: !isNFS && file.device == "",
		PutOff: startsWithAny(stack[0], inDelay), Operation: stack.operation(), Kill: stack.killEffect(file),
		Source: facts.Source{Name: "/proc/" + dir + "/wchan", Text: stack[0]},
	}
	return w
}

// dirOf returns a task's directory below /proc.
func dirOf(task facts.WaitingTask) string {
	return strings.TrimPrefix(path.Dir(task.Source.Name), "/proc/")
}

// fileOf goes by the descriptor that is the first argument of a system call. A call that names a path has
// none: the path is in the process's memory.
func (p *procFiles) fileOf(dir, call string) (file openFile, exists bool) {
	fields := strings.Fields(call)
	if len(fields) < 2 {
		return file, false
	}
	descriptor, err := strconv.ParseUint(fields[1], 0, 31)
	if err != nil {
		return file, false
	}
	return (&descriptors{proc: p, dir: dir}).open(int(descriptor))
}

func (f frames) operation() string {
	for _, operation := range operations {
		if f.include(operation.functions) {
			return operation.name
		}
	}
	return ""
}

func (f frames) killEffect(file openFile) facts.KillEffect {
	if startsWithAny(f[0], inDelay) {
		return facts.KillFrees
	}
	for _, function := range f {
		switch {
		case strings.Contains(function, "killable"), startsWithAny(function, killable):
			return facts.KillFrees
		case startsWithAny(function, unkillable):
			return facts.KillFails
		}
	}
	if len(f) == 1 && file.device != "" && !file.writes && !strings.HasPrefix(f[0], "rwsem") {
		return facts.KillFrees // A page of a file that is open only for reading is being read.
	}
	return ""
}
