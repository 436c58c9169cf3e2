package verify

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/digest"
)

var (
	errNeither      = errors.New("it is neither an MD5, SHA or BLAKE digest in hexadecimal nor a file")
	errListTooLarge = fmt.Errorf("it is larger than %s; split it", units.Exact(digest.MaxListSize))
)

// loadLocalChecksums comes before all else, so that a bad checksum is refused whatever the mount does.
func (e *engine) loadLocalChecksums() error {
	if e.Checksum == "" {
		return nil
	}
	e.result.Checksum = &facts.Checksum{}
	if d, literal := digest.Parse(e.Checksum); literal {
		e.expect(d)
		return nil
	}
	path := e.Checksum
	if _, onMount := e.belowMount(filepath.Clean(path)); onMount {
		return nil
	}
	type answer struct {
		data    []byte
		problem error
	}
	read, err := call(e, facts.Operation{Call: facts.CallRead, Path: path}, func() (a answer, _ error) {
		a.data, a.problem = readLocalList(path)
		return a, nil
	})
	if e.result.Hang != nil {
		// It lies on some other file system, whose trouble is not this one's.
		e.result.Hang, e.abandoned = nil, nil
		return e.refuse(path + " does not answer")
	}
	if err != nil {
		return err
	}
	return e.takeList(read.value.data, read.value.problem)
}

func readLocalList(path string) ([]byte, error) {
	opened, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, syscall.Errno(errnoOf(err))
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, digest.MaxListSize+1))
	switch {
	case err != nil:
		return nil, syscall.Errno(errnoOf(err))
	case len(data) > digest.MaxListSize:
		return nil, errListTooLarge
	}
	return data, nil
}

// loadMountedChecksums reads a list that lies on the mount, with the same care as any other file there.
func (e *engine) loadMountedChecksums() error {
	if e.Checksum == "" || e.checksum != nil || e.list != nil {
		return nil
	}
	e.begin("reading "+e.Checksum, 0)
	opened, err := e.open(facts.Operation{Call: facts.CallOpen, Path: e.Checksum}, syscall.O_RDONLY, 0)
	if err != nil {
		return err
	}
	var data []byte
	problem := problemOf(opened.Operation)
	if problem == nil {
		e.adopt(opened.value)
		data, problem = e.readMountedList()
	}
	if errors.Is(problem, errOver) {
		return problem
	}
	if err := e.discardFile(); err != nil {
		return err
	}
	if errors.Is(problem, syscall.EIO) || errors.Is(problem, syscall.ESTALE) {
		// That is a fault of the mount, which reading the file itself will narrow down.
		e.result.Checksum.NotLoaded = problem.Error()
		return nil
	}
	return e.takeList(data, problem)
}

// readMountedList returns errOver, or what is wrong with the list.
func (e *engine) readMountedList() ([]byte, error) {
	state, err := call(e, facts.Operation{Call: facts.CallStat, Path: e.Checksum}, e.file.stat)
	switch {
	case err != nil:
		return nil, err
	case state.Errno != 0:
		return nil, problemOf(state.Operation)
	case !state.value.regular:
		return nil, errNeither
	case state.value.size > digest.MaxListSize:
		return nil, errListTooLarge
	}
	if probe := e.probe(); probe != nil && state.value.size > int64(probe.ProvenFromServer) {
		if err := e.proveReads(); err != nil {
			return nil, err
		}
	}
	data, f := make([]byte, state.value.size), e.file
	// The sizes rise, so that the first to be lost is a small one.
	for done, length := 0, smallestPacket/2; done < len(data); length = min(2*length, e.readLimit().largest()) {
		piece, offset := data[done:min(done+length, len(data))], int64(done)
		operation := facts.Operation{Call: facts.CallRead, Path: e.Checksum}
		read, err := call(e, operation, func() (int, error) { return f.readAt(piece, offset) })
		if err != nil {
			return nil, err
		}
		done += read.value
		if read.value < len(piece) {
			return data[:done], problemOf(read.Operation)
		}
	}
	return data, nil
}

func problemOf(o facts.Operation) error {
	if o.Errno == 0 {
		return nil
	}
	return syscall.Errno(o.Errno)
}

func (e *engine) takeList(data []byte, problem error) error {
	if problem == nil {
		e.list, problem = digest.ParseList(data)
	}
	if errors.Is(problem, syscall.ENOENT) {
		problem = errNeither
	}
	return e.refuseChecksum(problem)
}

// findChecksum picks the entry of the file under test.
func (e *engine) findChecksum() error {
	if e.list == nil {
		return nil
	}
	d, problem := e.list.Find(e.result.File)
	if problem == nil {
		e.expect(d)
	}
	return e.refuseChecksum(problem)
}

func (e *engine) refuseChecksum(problem error) error {
	if problem == nil {
		return nil
	}
	return e.refuse(fmt.Sprintf("cannot take a checksum from %s: %v", e.Checksum, problem))
}

func (e *engine) expect(d digest.Digest) {
	e.checksum = &d
	e.result.Checksum = &facts.Checksum{Algorithm: d.Algorithms[0].Name, Want: d.Hex}
}
