package mounts

import (
	"fmt"
	"path"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

const mountstats = "/proc/self/mountstats"

// readStatistics does without prometheus/procfs, which gives up on the whole file for one odd entry and
// misnames the later numbers of an RDMA transport.
func readStatistics(tree *hosttree.Tree, expected int) []facts.Mount {
	mounts := appendStatistics(make([]facts.Mount, 0, expected), tree, mountstats)
	if pid := tree.Process(); pid != 0 {
		for _, m := range appendStatistics(nil, tree, fmt.Sprintf("/proc/%d/mountstats", pid)) {
			m.MountPoint = path.Join(hosttree.RootOf(pid), m.MountPoint)
			mounts = append(mounts, m)
		}
	}
	return mounts
}

func appendStatistics(mounts []facts.Mount, tree *hosttree.Tree, file string) []facts.Mount {
	text, _ := tree.Read(file)
	inEntry, line := false, facts.Source{Name: file}
	for raw := range strings.Lines(text) {
		line.Line++
		line.Text = strings.TrimSpace(raw)
		m, isHeader := nfstext.StatsHeader(line)
		switch {
		case m != nil:
			mounts = append(mounts, *m)
			inEntry = true
		case isHeader:
			inEntry = false
		case inEntry && !strings.HasPrefix(line.Text, "opts:"): // The mount table has the options.
			nfstext.StatsLine(&mounts[len(mounts)-1], line.Text, line)
		}
	}
	return mounts
}

// addStatistics pairs the two files by mount point. Both list stacked mounts in the same order.
func addStatistics(mounts, statistics []facts.Mount) {
	waiting := byMountPoint(mounts)
	for _, s := range statistics {
		if queue := waiting[s.MountPoint]; len(queue) > 0 {
			queue[0].Age, queue[0].Counters, queue[0].Transports = s.Age, s.Counters, s.Transports
			queue[0].LeaseExpired = s.LeaseExpired
			queue[0].Layout = s.Layout
			queue[0].Maker = s.Maker
			waiting[s.MountPoint] = queue[1:]
		}
	}
}

// ReadCounters returns only what mountstats has, by mount point. Of stacked mounts it gives the last.
func ReadCounters(tree *hosttree.Tree) map[string]facts.Mount {
	mounts := map[string]facts.Mount{}
	for _, m := range readStatistics(tree, 0) {
		mounts[m.MountPoint] = m
	}
	return mounts
}
