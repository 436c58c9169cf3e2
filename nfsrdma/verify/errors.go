package verify

import (
	"slices"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	// tries tells a steady fault from a passing one.
	tries = 3
	// maxFaults is more than anybody reads, and bounds the strain on a failing disk.
	maxFaults = 16
)

// examineError narrows a failed read down to a bad range or to a size, and has the built-in client read the same.
// A size that fails leaves nothing to go on with, and ends the run.
func (e *engine) examineError(failed facts.Operation) (facts.ReadFault, error) {
	switch errno := syscall.Errno(failed.Errno); errno {
	case syscall.ESTALE, syscall.EACCES, syscall.EPERM:
		return facts.ReadFault{}, e.lostAccess(failed)
	case syscall.ENOMEM, syscall.EAGAIN:
		return facts.ReadFault{}, e.decline("this host could not start a read: " + errno.Error())
	}
	fault, err := e.addFault(facts.ReadFault{
		Offset: failed.Offset, Length: int64(failed.Length), Buffered: failed.Buffered, Errno: failed.Errno, Tries: 1, Failures: 1,
	})
	if err != nil {
		return facts.ReadFault{}, err
	}
	defer func(interrupted facts.Progress) { e.result.Progress = interrupted }(e.result.Progress)
	e.begin("examining a failed read", 0)

	r := request{offset: failed.Offset, length: failed.Length, buffered: failed.Buffered}
	err = e.repeat(fault, func() (bool, error) { return e.fails(r) })
	if err == nil && fault.Steady() {
		r, err = e.narrow(fault, r)
	}
	if e.result.Hang == nil {
		fault.TCP, fault.RDMA = e.secondOpinions(r, nil, nil)
	}
	if err == nil && (fault.SmallestSize > 0 || fault.Buffered && fault.Steady()) {
		err = errOver
	}
	examined, earlier := *fault, e.result.Faults[:len(e.result.Faults)-1]
	// The ladder may have met the end of this range before its start.
	e.result.Faults = append(slices.DeleteFunc(earlier, func(f facts.ReadFault) bool {
		return unreadable(f) && unreadable(examined) && f.Offset >= examined.Offset && f.End() <= examined.End()
	}), examined)
	return examined, err
}

// lostAccess tells a file that has gone from an export that has.
func (e *engine) lostAccess(failed facts.Operation) error {
	if e.target.Mount != nil {
		if err := e.askMount(); err != nil {
			return err
		}
	}
	return e.fail(failed)
}

// addFault returns the fault's place in the results, which holds until the next one is added.
func (e *engine) addFault(fault facts.ReadFault) (*facts.ReadFault, error) {
	if len(e.result.Faults) == maxFaults {
		return nil, e.stop(facts.StopManyFaults)
	}
	e.result.Faults = append(e.result.Faults, fault)
	return &e.result.Faults[len(e.result.Faults)-1], nil
}

func (e *engine) repeat(fault *facts.ReadFault, fails func() (bool, error)) error {
	for fault.Tries < tries {
		failed, err := fails()
		if err != nil {
			return err
		}
		if fault.Tries++; failed {
			fault.Failures++
		}
	}
	return nil
}

func (e *engine) fails(r request) (bool, error) {
	read, err := e.read(r)
	return read.Errno != 0, err
}

// narrow returns the smallest request that shows the fault.
func (e *engine) narrow(fault *facts.ReadFault, r request) (request, error) {
	byteFails := func(offset int64) (bool, error) { return e.fails(request{offset, 1, r.buffered}) }
	// Rising lengths, so that most reads are small.
	shortest, err := gallop(0, int64(r.length), 1, func(length int64) (bool, error) {
		return e.fails(request{r.offset, int(length), r.buffered})
	})
	if err != nil {
		return r, err
	}
	r.length = int(shortest)
	start := r.offset + shortest - 1
	if bad, err := byteFails(start); err != nil || !bad {
		if err == nil {
			fault.Length, fault.SmallestSize = shortest, r.length
			err = e.confirm(fault, r)
		}
		return r, err
	}

	end, err := gallop(start, e.result.Size, pageSize, func(offset int64) (bool, error) {
		bad, err := byteFails(offset)
		if bad {
			fault.Offset, fault.Length = start, offset+1-start
		}
		return !bad, err
	})
	if err == nil {
		fault.Offset, fault.Length = start, end-start
	}
	return request{start, int(min(fault.End()-start, pageSize)), r.buffered}, err
}

// confirm keeps a fault that comes and goes from passing for one of size, as a search among random failures would
// suggest.
func (e *engine) confirm(fault *facts.ReadFault, r request) error {
	for range tries {
		failed, err := e.fails(r)
		if err != nil {
			return err
		}
		if fault.Tries++; failed {
			fault.Failures++
		}
	}
	if !fault.Steady() {
		fault.SmallestSize = 0
	}
	return nil
}

// gallop returns the first number above low for which holds is true, and high if there is none below
// it. It takes doubling strides, then halves the last of them.
func gallop(low, high, stride int64, holds func(int64) (bool, error)) (int64, error) {
	for high-low > 1 {
		try := low + min(stride, (high-low)/2)
		held, err := holds(try)
		switch {
		case err != nil:
			return 0, err
		case held:
			high = try
		default:
			low, stride = try, min(2*stride, high)
		}
	}
	return high, nil
}

func unreadable(f facts.ReadFault) bool { return f.Errno != 0 && f.Steady() }

func (e *engine) knownBad(r request) bool {
	start, end := e.goodStretch(r.offset, r.offset+int64(r.length))
	return end-start < int64(r.length)
}

// goodStretch returns the first part of a span that no unreadable range lies in.
func (e *engine) goodStretch(start, end int64) (int64, int64) {
	for {
		i := slices.IndexFunc(e.result.Faults, func(f facts.ReadFault) bool {
			return unreadable(f) && f.Offset <= start && start < f.End()
		})
		if i < 0 {
			break
		}
		start = e.result.Faults[i].End()
	}
	for _, f := range e.result.Faults {
		if unreadable(f) && f.Offset > start {
			end = min(end, f.Offset)
		}
	}
	return start, end
}

func errorsOnly(faults []facts.ReadFault) []facts.ReadFault {
	return slices.DeleteFunc(faults, func(f facts.ReadFault) bool { return f.Errno == 0 })
}
