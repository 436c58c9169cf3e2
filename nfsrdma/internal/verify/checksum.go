package verify

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/digest"
)

const (
	// maxChecksumFile lists some hundred thousand files.
	maxChecksumFile = 16 << 20
	// sampleLength takes a Write chunk of several pages, and little time.
	sampleLength = 64<<10 - 1
)

// loadChecksum comes after the ladder, since a checksum file may lie on the mount.
func (e *engine) loadChecksum() error {
	if e.Checksum == "" {
		return nil
	}
	type answer struct {
		digest.Digest
		problem error
	}
	var found answer
	var literal bool
	if found.Digest, literal = digest.Parse(e.Checksum); !literal {
		list, file := e.Checksum, e.result.File
		read, err := call(e, facts.Operation{Call: facts.CallRead, Path: list}, func() (a answer, _ error) {
			a.Digest, a.problem = findDigest(list, file)
			return a, nil
		})
		if _, onMount := e.belowMount(list); e.result.Hang != nil && !onMount {
			// It lies on some other file system, whose trouble is not this one's.
			e.result.Hang, e.abandoned = nil, nil
			return e.refuse(list + " does not answer")
		}
		if err != nil {
			return err
		}
		found = read.value
	}
	switch {
	case found.problem == nil:
		e.checksum = &found.Digest
		e.result.Checksum = &facts.Checksum{Algorithm: found.Algorithm, Want: found.Hex}
	case len(e.result.Faults) == 0:
		return e.refuse(fmt.Sprintf("cannot take a checksum from %s: %v", e.Checksum, found.problem))
	}
	return nil
}

func findDigest(list, file string) (digest.Digest, error) {
	opened, err := os.OpenFile(list, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if os.IsNotExist(err) {
		return digest.Digest{}, errNeither
	}
	if err != nil {
		return digest.Digest{}, syscall.Errno(errnoOf(err))
	}
	defer opened.Close()
	return digest.Find(io.LimitReader(opened, maxChecksumFile), file)
}

var errNeither = errors.New("it is neither an MD5 or SHA digest in hexadecimal nor a file")

// crossCheck holds a file of unknown content against the own client's reads over TCP: a sample of it,
// or all of it if its checksum was wrong.
func (e *engine) crossCheck() error {
	v := &e.result
	switch {
	case e.TCP == nil || len(v.Faults) > 0:
		return nil
	case v.Checksum.Mismatch():
		return e.locateMismatch()
	case e.content != nil || v.Checksum != nil && v.Checksum.Got != "" || past(e.clock.lastStart):
		return nil
	}
	e.begin("comparing with a read over TCP", 0)
	offset := min(oddOffset, v.Size/2)
	r := request{offset: offset, length: int(min(sampleLength, v.Size-offset, int64(e.readLimit().largest())))}
	want, opinion := e.fetch(e.TCP, r)
	if opinion.Outcome != facts.ReadWell {
		return nil
	}
	err := e.compare(r, want)
	if err == nil && len(v.Faults) == 0 {
		v.CrossChecked = int64(r.length)
	}
	return err
}

func (e *engine) compare(r request, want []byte) error {
	got, err := e.read(r)
	switch {
	case err != nil:
	case got.Errno != 0:
		_, err = e.examineError(got.Operation)
	case !bytes.Equal(got.value, want):
		err = e.examineBytes(reading{request: r, data: got.value}, want)
	}
	return err
}

// locateMismatch learns whether the server holds the bytes that the mount returned. If it does not, it finds
// the first that differ.
func (e *engine) locateMismatch() error {
	checksum, sum := e.result.Checksum, e.checksum.New()
	whole, err := e.overTCP("reading over TCP", func(_ request, data []byte) error {
		sum.Write(data)
		return nil
	})
	if !whole {
		return err
	}
	if checksum.OverTCP = hex.EncodeToString(sum.Sum(nil)); checksum.OverTCP == checksum.Got {
		return nil
	}
	_, err = e.overTCP("comparing the mount with TCP", func(r request, want []byte) error {
		if err := e.compare(r, want); err != nil || len(e.result.Faults) == 0 {
			return err
		}
		return errOver
	})
	return err
}

// overTCP hands each piece of the file to visit, and reports whether it got to the end.
func (e *engine) overTCP(activity string, visit func(request, []byte) error) (whole bool, err error) {
	e.begin(activity, e.result.Size)
	piece := int64(e.readLimit().largest())
	for offset := int64(0); offset < e.result.Size; offset += piece {
		r := request{offset: offset, length: int(min(piece, e.result.Size-offset))}
		data, opinion := e.fetch(e.TCP, r)
		if opinion.Outcome != facts.ReadWell {
			e.result.Checksum.NotCompared = cmp.Or(opinion.Failure, &facts.CallFailure{Message: opinion.Reason}).Message
			return false, e.mayCall()
		}
		if err := visit(r, data); err != nil {
			return false, err
		}
		e.advance(offset + int64(r.length))
	}
	return true, nil
}
