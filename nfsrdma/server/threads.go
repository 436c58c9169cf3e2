package server

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// waitingThread is an nfsd thread in an uninterruptible wait.
type waitingThread struct {
	waitsIn facts.Source
	// switches stays the same for as long as the thread does not run.
	switches string
}

func waitsForAdapter(function string) bool { return strings.HasPrefix(function, "svc_rdma_") }

// waitsForThaw matches the functions in which a write to a frozen file system sleeps.
func waitsForThaw(function string) bool {
	return function == "percpu_rwsem_wait" || strings.HasSuffix(function, "sb_start_write")
}

// readBlockedThreads takes a thread for blocked only if it does not run at all for a while: a
// healthy one passes through the same wait with every reply.
func readBlockedThreads(tree *hosttree.Tree, s *facts.Server) {
	const longerThanAnyReply = 250 * time.Millisecond
	blocked := waitingThreads(tree)
	if len(blocked) > 0 && tree.Live() {
		time.Sleep(longerThanAnyReply)
		blocked = inBoth(blocked, waitingThreads(tree))
	}
	for _, thread := range blocked {
		if waitsForAdapter(thread.waitsIn.Text) {
			s.ThreadsInRDMA = append(s.ThreadsInRDMA, thread.waitsIn)
		} else {
			s.ThreadsFrozen = append(s.ThreadsFrozen, thread.waitsIn)
		}
	}
}

// waitingThreads finds nfsd among the children of kthreadd, where all kernel threads are.
func waitingThreads(tree *hosttree.Tree) []waitingThread {
	var found []waitingThread
	for pid := range strings.FieldsSeq(tree.Value("/proc/2/task/2/children")) {
		dir := path.Join("/proc", pid)
		if !strings.Contains(tree.Value(dir+"/stat"), " (nfsd) D ") {
			continue
		}
		if function := tree.Value(dir + "/wchan"); waitsForAdapter(function) || waitsForThaw(function) {
			_, switches, _ := strings.Cut(tree.Value(dir+"/status"), "voluntary_ctxt_switches:")
			found = append(found, waitingThread{facts.Source{Name: dir + "/wchan", Text: function}, switches})
		}
	}
	return found
}

func inBoth[T comparable](earlier, later []T) []T {
	seen := make(map[T]bool, len(earlier))
	for _, item := range earlier {
		seen[item] = true
	}
	return slices.DeleteFunc(later, func(item T) bool { return !seen[item] })
}
