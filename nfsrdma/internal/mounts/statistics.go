package mounts

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/hosttree"
)

const mountstats = "/proc/self/mountstats"

// manyMounts is where the time that procfs spends on each mount's unused operations starts to show.
const manyMounts = 64

// readStatistics asks procfs first. That gives up on the whole file for one odd entry, cannot open a copy
// in which self is a plain directory, and is slow on many mounts, so the parser of pasted text stands behind it.
func readStatistics(tree *hosttree.Tree, expected int) []facts.Mount {
	if expected < manyMounts {
		if mounts, err := readWithProcfs(tree); err == nil {
			return mounts
		}
	}
	text, _ := tree.Read(mountstats)
	mounts := make([]facts.Mount, 0, expected)
	inEntry, line := false, facts.Source{Name: mountstats}
	for raw := range strings.Lines(text) {
		line.Line, line.Text = line.Line+1, strings.TrimSpace(raw)
		if m, isHeader := nfstext.StatsHeader(line); isHeader {
			if inEntry = m != nil; inEntry {
				mounts = append(mounts, *m)
			}
		} else if inEntry && !strings.HasPrefix(line.Text, "opts:") { // The mount table has the options.
			nfstext.StatsLine(&mounts[len(mounts)-1], line.Text, line)
		}
	}
	return mounts
}

func readWithProcfs(tree *hosttree.Tree) (mounts []facts.Mount, err error) {
	defer func() {
		if r := recover(); r != nil { // It indexes past its array on a line of 32 numbers.
			err = fmt.Errorf("procfs: %v", r)
		}
	}()
	file, err := tree.Regular(mountstats)
	if err != nil {
		return nil, err
	}
	process := filepath.Dir(file)
	pid, err := strconv.Atoi(filepath.Base(process))
	if err != nil || file != filepath.Join(filepath.Dir(process), strconv.Itoa(pid), "mountstats") {
		return nil, errors.New("procfs opens only PID/mountstats")
	}
	proc, err := procfs.NewFS(filepath.Dir(process))
	if err != nil {
		return nil, err
	}
	self, err := proc.Proc(pid)
	if err != nil {
		return nil, err
	}
	entries, err := self.MountStats()
	for _, e := range entries {
		if stats, ok := e.Stats.(*procfs.MountStatsNFS); ok {
			mounts = append(mounts, fromProcfs(e, stats))
		}
	}
	return mounts, err
}

func fromProcfs(e *procfs.Mount, stats *procfs.MountStatsNFS) facts.Mount {
	m := facts.Mount{MountPoint: nfstext.Unescape(e.Mount), Age: new(uint64(stats.Age.Seconds()))}
	nfstext.SetBytes(&m, stats.Bytes.DirectRead, stats.Bytes.DirectWrite, stats.Bytes.ReadTotal, stats.Bytes.WriteTotal)
	nfstext.SetShortTransfers(&m, stats.Events.ShortRead, stats.Events.ShortWrite)
	for _, op := range stats.Operations {
		nfstext.AddOperation(&m, nfstext.Operation{
			Name: op.Operation, Ops: op.Requests, Transmissions: op.Transmissions, Timeouts: op.MajorTimeouts,
			RTTms: op.CumulativeTotalResponseMilliseconds, Errors: op.Errors,
		})
	}
	for i := range stats.Transport {
		protocol, values := stats.Transport[i].Protocol, inKernelOrder(&stats.Transport[i])
		line := []byte("xprt:\t" + protocol)
		for _, value := range values {
			line = strconv.AppendUint(append(line, ' '), value, 10)
		}
		m.Transports = append(m.Transports,
			nfstext.NewTransport(protocol, values, facts.Source{Name: mountstats, Text: string(line)}))
	}
	return m
}

// inKernelOrder recovers the numbers of an "xprt:" line. From the 15th number of an RDMA line on,
// procfs's field names do not say what the fields hold: only their order counts here.
func inKernelOrder(t *procfs.NFSTransportStats) []uint64 {
	connection := []uint64{t.Connect, t.ConnectIdleTime, t.IdleTimeSeconds}
	if t.Protocol == "udp" {
		connection = nil
	}
	common := slices.Concat([]uint64{t.Port, t.Bind}, connection,
		[]uint64{t.Sends, t.Receives, t.BadTransactionIDs, t.CumulativeActiveRequests, t.CumulativeBacklog})
	if t.Protocol != "rdma" {
		return append(common, t.MaximumRPCSlotsUsed, t.CumulativeSendingQueue, t.CumulativePendingQueue)
	}
	values := slices.Concat(common, []uint64{
		t.ReadChunkCount, t.WriteChunkCount, t.ReplyChunkCount, t.TotalRdmaRequest,
		t.PullupCopyCount, t.HardwayRegisterCount, t.FailedMarshalCount, t.BadReplyCount, t.MrsRecovered, t.MrsOrphaned,
		t.MrsAllocated, t.EmptySendctxQ, t.TotalRdmaReply, t.FixupCopyCount, t.ReplyWaitsForSend, t.LocalInvNeeded,
		t.NomsgCallCount,
	})
	// procfs pads an old kernel's 20 numbers with zeros. A kernel that prints all 27 has allocated
	// memory regions by the time that it has mounted, so its last numbers are never all zero.
	const oldest = 20
	if slices.Max(values[oldest:]) == 0 {
		return values[:oldest]
	}
	return values
}

// addStatistics pairs the two files by mount point. Both list stacked mounts in the same order.
func addStatistics(mounts, statistics []facts.Mount) {
	waiting := byMountPoint(mounts)
	for _, s := range statistics {
		if queue := waiting[s.MountPoint]; len(queue) > 0 {
			queue[0].Age, queue[0].Counters, queue[0].Transports = s.Age, s.Counters, s.Transports
			waiting[s.MountPoint] = queue[1:]
		}
	}
}
