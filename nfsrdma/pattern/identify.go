package pattern

import (
	"bytes"
	"errors"
	"iter"
	"strconv"
)

// ErrNewerVersion says that a file is a pattern file of a layout that this program does not know.
var ErrNewerVersion = errors.New("it is a pattern file of a newer version of this program")

// identity is what all the headers of one file share.
type identity struct {
	id   uint64
	size int64
}

type header struct {
	identity
	offset int64
}

func parseHeader(text []byte) (h header, ok bool) {
	if len(text) < headerSize || !bytes.HasPrefix(text, []byte(magic)) || text[headerSize-1] != '\n' {
		return header{}, false
	}
	ok = true
	field := func(at, bits int) uint64 {
		value, err := strconv.ParseUint(string(text[at:at+fieldSize-1]), 16, bits)
		ok = ok && err == nil
		return value
	}
	const offsetBits = 62 // leaves room to add and subtract offsets
	h = header{identity{field(idAt, 64), int64(field(sizeAt, offsetBits))}, int64(field(offsetAt, offsetBits))}
	return h, ok && h.offset%SectorSize == 0
}

// headers yields each well-formed header in data, with its position.
func headers(data []byte) iter.Seq2[int, header] {
	return func(yield func(int, header) bool) {
		for at := range occurrences(data, []byte(magic)) {
			if h, ok := parseHeader(data[at:]); ok && !yield(at, h) {
				return
			}
		}
	}
}

func occurrences(data, needle []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			skipped := bytes.Index(data[at:], needle)
			if at += skipped; skipped < 0 || !yield(at) {
				return
			}
		}
	}
}

// Sample is some bytes of a file.
type Sample struct {
	Offset int64
	Data   []byte
}

// Identify recognises a pattern file of the given length from samples, which may be damaged: most
// headers win. It returns nil for any other file, also for an archive that holds a pattern file.
func Identify(length int64, samples ...Sample) (*Pattern, error) {
	votes := map[identity]int{}
	var winner identity
	for _, sample := range samples {
		for at, h := range headers(sample.Data) {
			if h.offset != sample.Offset+int64(at) && h.size != length {
				continue
			}
			if votes[h.identity]++; votes[h.identity] > votes[winner] {
				winner = h.identity
			}
		}
	}
	if len(votes) > 0 {
		return derive(winner.id, winner.size), nil
	}
	for _, sample := range samples {
		if sample.Offset == 0 && bytes.HasPrefix(sample.Data, []byte(family)) && len(sample.Data) >= headerSize &&
			!bytes.HasPrefix(sample.Data, []byte(magic+" ")) {
			return nil, ErrNewerVersion
		}
	}
	return nil, nil
}
