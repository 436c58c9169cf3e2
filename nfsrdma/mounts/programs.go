package mounts

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Program is a process that waits for some mounts, or moves data on them.
type Program struct {
	facts.Process
	// Wait is that of the thread that has waited longest, and nil if none waits.
	Wait *facts.WaitingTask
	// Waiting counts the threads that wait, and Blocked those among them that get nowhere.
	Waiting, Blocked    int
	ReadRate, WriteRate float64
}

// Programs returns those of some of a host's mounts: the blocked ones, longest first, and then the busiest.
func Programs(host *facts.Host, mounts ...*facts.Mount) []Program {
	if host.Processes == nil {
		return nil
	}
	var programs []Program
	indexOf := map[int]int{}
	entry := func(p facts.Process) *Program {
		if _, listed := indexOf[p.PID]; !listed {
			indexOf[p.PID] = len(programs)
			programs = append(programs, Program{Process: p})
		}
		return &programs[indexOf[p.PID]]
	}
	scope := newTaskScope(host, mounts)
	for i := range host.Processes.Waiting {
		task := &host.Processes.Waiting[i]
		waits, blocked := scope.judge(task)
		if !waits {
			continue
		}
		p := entry(task.Process)
		p.Waiting++
		if blocked {
			p.Blocked++
		}
		if p.Wait == nil || task.Waited > p.Wait.Waited {
			p.Wait = task
		}
	}
	for _, busy := range host.Processes.Busy {
		if slices.ContainsFunc(busy.DeviceNumbers, scope.has) {
			p := entry(busy.Process)
			p.ReadRate, p.WriteRate = busy.ReadRate, busy.WriteRate
		}
	}
	slices.SortStableFunc(programs, func(a, b Program) int {
		return cmp.Or(
			cmp.Compare(b.BlockedFor(), a.BlockedFor()),
			cmp.Compare(b.ReadRate+b.WriteRate, a.ReadRate+a.WriteRate))
	})
	return programs
}

// taskScope tells which tasks wait for some mounts.
type taskScope struct {
	// silent has an entry for each of their device numbers.
	silent    map[string]bool
	anySilent bool
	// others says that the host has another NFS file system.
	others bool
	// least is how long a mount must be silent. A run that called the server needs no time to tell.
	least time.Duration
}

func newTaskScope(host *facts.Host, mounts []*facts.Mount) *taskScope {
	s := &taskScope{silent: map[string]bool{}, least: leastStall}
	if host.Run != nil && !host.Run.Passive {
		s.least = time.Nanosecond
	}
	for _, m := range mounts {
		s.silent[m.DeviceNumber] = silent(m)
		s.anySilent = s.anySilent || s.silent[m.DeviceNumber]
	}
	for i := 0; i < len(host.Mounts) && !s.others; i++ {
		s.others = !s.has(host.Mounts[i].DeviceNumber)
	}
	return s
}

func (s *taskScope) has(device string) bool {
	_, listed := s.silent[device]
	return listed
}

// judge gives a task whose mount is unknown to one that is silent, or to the only one.
func (s *taskScope) judge(task *facts.WaitingTask) (waits, blocked bool) {
	waited := task.Waited >= s.least
	asleep := task.Asleep >= leastStall || task.PutOff && waited
	switch {
	case task.DeviceNumber != "":
		return s.has(task.DeviceNumber), asleep || waited && s.silent[task.DeviceNumber]
	case task.MayBeLocal:
		return s.anySilent && task.Asleep >= s.least, true
	}
	return s.anySilent || !s.others, asleep || waited && s.anySilent
}

// BlockedFor is 0 unless a thread is blocked. The wait began earlier than it was first seen.
func (p *Program) BlockedFor() time.Duration {
	if p.Blocked == 0 {
		return 0
	}
	return p.Wait.Waited
}

// Owner is "job 4711", "pod ml/train-0" or the like, or empty.
func (p *Program) Owner() string {
	if p.Job == "" {
		return ""
	}
	return p.JobKind + " " + p.Job
}

// String is "fio (PID 12, alice, job 4711)".
func (p *Program) String() string {
	text := fmt.Sprintf("%s (PID %d, %s", p.Program, p.PID, p.User)
	if p.Job != "" {
		text += ", " + p.Owner()
	}
	return text + ")"
}

// WaitsIn is the operation where that is known, and else the kernel's function.
func (p *Program) WaitsIn() string {
	if p.Wait == nil {
		return ""
	}
	return cmp.Or(p.Wait.Operation, p.Wait.Source.Text)
}

// KillFrees says in a word or two whether SIGKILL would end the wait.
func (p *Program) KillFrees() string {
	if p.Wait == nil {
		return ""
	}
	words := map[facts.KillEffect]string{facts.KillFrees: "yes", facts.KillFails: "no", facts.KillPending: "no, tried"}
	return cmp.Or(words[p.Wait.Kill], "unknown")
}

// TargetMounts returns the mounts that a run was about.
func TargetMounts(host *facts.Host) []*facts.Mount {
	var mounts []*facts.Mount
	for i := range host.Targets {
		if m := host.Targets[i].Mount; m != nil {
			mounts = append(mounts, m)
		}
	}
	return mounts
}
