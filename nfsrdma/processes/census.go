package processes

import (
	"context"
	"runtime"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
)

// process sums up the states of a process's threads.
type process struct {
	pid               int
	leader            status
	inKernel, running bool
	switches          uint64
	// waiting has the threads in an uninterruptible sleep, by their IDs.
	waiting map[int]status
}

// census reads the state of every thread but the kernel's known ones. That is most of a scan's work, and
// cannot block.
func (p *procFiles) census(ctx context.Context, earlier map[int]tally) []process {
	dir, err := p.open("")
	if err != nil {
		return nil
	}
	defer unix.Close(dir)
	pids := p.numbers("")
	all := make([]process, len(pids))
	readers := min(runtime.GOMAXPROCS(0), 4)
	var reading sync.WaitGroup
	for reader := range readers {
		reading.Go(func() {
			defer crash.Guard()
			own := procFiles{at: dir}
			for i := reader; i < len(pids) && ctx.Err() == nil; i += readers {
				all[i] = process{pid: pids[i], inKernel: earlier[pids[i]].Kernel}
				if !all[i].inKernel {
					own.readThreads(&all[i])
				}
			}
		})
	}
	reading.Wait()
	return all
}

func (p *procFiles) readThreads(into *process) {
	dir := strconv.Itoa(into.pid)
	leader, exists := p.status(dir)
	if !exists {
		return
	}
	into.leader, into.inKernel = leader, leader.inKernel(into.pid)
	into.add(into.pid, leader)
	if leader.threads <= 1 {
		return
	}
	for _, id := range p.numbers(dir + "/task") {
		if id != into.pid {
			thread, _ := p.status(threadDir(into.pid, id)) // One that has ended adds nothing.
			into.add(id, thread)
		}
	}
}

func (p *process) add(id int, thread status) {
	p.switches += thread.switches
	p.running = p.running || thread.state == 'R'
	if thread.state != 'D' {
		return
	}
	if p.waiting == nil {
		p.waiting = map[int]status{}
	}
	p.waiting[id] = thread
}

func threadDir(pid, thread int) string { return strconv.Itoa(pid) + "/task/" + strconv.Itoa(thread) }
