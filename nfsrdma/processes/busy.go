package processes

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// These bound the search for the busiest, which reads a file for each descriptor.
const (
	mostBusy        = 16
	mostCandidates  = 64
	mostDescriptors = 512
)

// movement is what a process read and wrote between two readings, on any file system.
type movement struct {
	pid           int
	leader        status
	read, written uint64
}

func (r *scan) noteMovement(pid int, leader status, now tally) {
	before, known := r.earlier.Tallies[pid]
	isComparable := before.Counted || !known && r.earlier.Complete
	if !isComparable || now.Read < before.Read || now.Written < before.Written {
		return
	}
	if m := (movement{pid, leader, now.Read - before.Read, now.Written - before.Written}); m.read+m.written > 0 {
		r.moved = append(r.moved, m)
	}
}

// busiest keeps the reads of those that have a file on NFS open for reading, and likewise the writes.
func (r *scan) busiest(ctx context.Context) (busy []facts.BusyProcess) {
	seconds := r.now.At.Sub(r.earlier.At).Seconds()
	if seconds <= 0 {
		return nil
	}
	slices.SortFunc(r.moved, func(a, b movement) int {
		return cmp.Or(cmp.Compare(b.read+b.written, a.read+a.written), a.pid-b.pid)
	})
	for _, m := range r.moved[:min(len(r.moved), mostCandidates)] {
		files, _ := guarded(ctx, r.proc, func(proc procFiles) []openFile { return proc.filesOnNFS(m.pid) })
		var p facts.BusyProcess
		for _, file := range files {
			if file.reads {
				p.ReadRate = float64(m.read) / seconds
			}
			if file.writes {
				p.WriteRate = float64(m.written) / seconds
			}
			isUsed := file.reads && m.read > 0 || file.writes && m.written > 0
			if isUsed && !slices.Contains(p.DeviceNumbers, file.device) {
				p.DeviceNumbers = append(p.DeviceNumbers, file.device)
			}
		}
		if p.DeviceNumbers != nil {
			p.Process = r.owners.describe(&r.proc, m.pid, m.leader)
			busy = append(busy, p)
		}
		if len(busy) == mostBusy {
			break
		}
	}
	slices.SortStableFunc(busy, func(a, b facts.BusyProcess) int {
		return cmp.Compare(b.ReadRate+b.WriteRate, a.ReadRate+a.WriteRate)
	})
	return busy
}

func (p *procFiles) filesOnNFS(pid int) (files []openFile) {
	all := descriptors{proc: p, dir: strconv.Itoa(pid)}
	numbers := p.numbers(all.dir + "/fdinfo")
	for _, descriptor := range numbers[:min(len(numbers), mostDescriptors)] {
		if file, _ := all.open(descriptor); file.device != "" {
			files = append(files, file)
		}
	}
	return files
}
