package verify

import (
	"bytes"
	"cmp"
	"maps"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/digest"
)

const (
	// sampleLength takes a Write chunk of several pages, and little time.
	sampleLength = 64<<10 - 1
	// hashedAtOnce is the size up to which hashing with every algorithm costs less than a second reading may.
	hashedAtOnce = 16 << 20
)

// readChecksummed compares the file with its checksum. A large file is hashed with the likeliest algorithm
// of the digest's length, and with the others only if that does not match.
func (e *engine) readChecksummed() error {
	first, others := e.checksum.Algorithms, []digest.Algorithm(nil)
	if e.result.Size > hashedAtOnce || first[0].Name == e.lastMatched {
		first, others = first[:1], first[1:]
	}
	sums := digest.NewSums(first)
	whole, err := e.sweep(sums)
	if !whole {
		return err
	}
	if _, matches := sums.Matching(e.checksum.Hex); !matches && len(others) > 0 {
		if len(e.result.Faults) > 0 {
			return nil // The wrong bytes say more than a digest, and would be counted twice.
		}
		more := digest.NewSums(others)
		whole, err = e.sweep(more)
		if !whole {
			return err
		}
		maps.Copy(sums, more)
	}
	e.compareSums(sums)
	return nil
}

// compareSums records the digest that matches, or else that of the most common algorithm.
func (e *engine) compareSums(sums digest.Sums) {
	checksum := e.result.Checksum
	if name, matches := sums.Matching(checksum.Want); matches {
		checksum.Algorithm, e.lastMatched = name, name
	} else {
		for _, other := range e.checksum.Algorithms[1:] {
			if sums[other.Name] != nil {
				checksum.AlsoTried = append(checksum.AlsoTried, other.Name)
			}
		}
	}
	e.sums, checksum.Got = sums, sums.Hex(checksum.Algorithm)
}

// crossCheck holds a file of unknown content against the built-in client's reads over TCP: a sample of it,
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
	checksum, sums := e.result.Checksum, digest.NewSums(e.checksum.Algorithms)
	whole, err := e.overTCP("reading over TCP", func(_ request, data []byte) error {
		sums.Add(data)
		return nil
	})
	if !whole {
		return err
	}
	if name, matches := sums.Matching(checksum.Want); matches {
		checksum.Algorithm, checksum.Got, checksum.AlsoTried = name, e.sums.Hex(name), nil
	}
	checksum.OverTCP = sums.Hex(checksum.Algorithm)
	if checksum.OverTCP == checksum.Got {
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
