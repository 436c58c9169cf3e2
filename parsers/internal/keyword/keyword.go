// Package keyword finds any of several hundred literal strings in a large text.
//
// It hashes the four bytes at every second offset and looks them up in a sparse
// table. Each keyword is entered by two neighbouring groups of four bytes, so one of
// them is met wherever the keyword starts. An automaton would wait for a dependent load at every
// byte, which is several times slower.
package keyword

import (
	"encoding/binary"
	"math/bits"
)

// Shortest is the least length of a keyword.
const Shortest = gramSize

const (
	gramSize  = 4
	tableBits = 17
	// secondBits sizes the tables that few grams reach.
	secondBits = 15
)

// Set is a fixed list of keywords. It is safe for concurrent use.
type Set struct {
	// used says which hashes have candidates. It is apart from them to keep the hot table small.
	used [1 << tableBits]uint8
	// first starts the list of candidates. Its hash is another, which sorts out most collisions.
	first      [1 << secondBits]int32
	candidates []candidate
}

type candidate struct {
	word string
	gram uint32
	// offset is where the gram starts in the word.
	offset int32
	index  int32
	// next is the following candidate with the same hash, or 0.
	next int32
}

// NewSet panics on a keyword that is shorter than Shortest. The set is fastest on text that
// resembles the sample, which may be empty.
func NewSet(words []string, sample []byte) *Set {
	frequencies := countGrams(sample)
	s := &Set{candidates: make([]candidate, 1, 4*len(words)+1)}
	for index, word := range words {
		if len(word) < Shortest {
			panic("keyword too short: " + word)
		}
		at := frequencies.rarestWindow(word)
		s.add(word, index, at, word[at:])
		if len(word) > gramSize {
			s.add(word, index, at+1, word[at+1:])
			continue
		}
		for following := range 256 {
			s.add(word, index, 1, word[1:]+string([]byte{byte(following)}))
		}
	}
	return s
}

func (s *Set) add(word string, index, offset int, from string) {
	gram := binary.LittleEndian.Uint32([]byte(from))
	h := secondHash(gram)
	s.candidates = append(s.candidates, candidate{word, gram, int32(offset), int32(index), s.first[h]})
	s.used[hash(gram)], s.first[h] = 1, int32(len(s.candidates)-1)
}

func hash(gram uint32) uint32 { return gram * 0x9E3779B1 >> (32 - tableBits) }

func secondHash(gram uint32) uint32 {
	return bits.ReverseBytes32(gram) * 0x85EBCA6B >> (32 - secondBits)
}

// Match is one occurrence of the keyword with that index.
type Match struct{ Start, Index int32 }

// Find appends every occurrence in text to found. Those on one line come before those on the next.
func (s *Set) Find(found []Match, text []byte) []Match {
	at := 0
	for ; at+len(stretch{}) <= len(text); at += stretchSize {
		for hits := s.sift((*stretch)(text[at:])); hits != 0; hits &= hits - 1 {
			hit := at + 2*bits.TrailingZeros64(hits)
			if gram := binary.LittleEndian.Uint32(text[hit:]); s.first[secondHash(gram)] != 0 {
				found = s.confirm(found, text, hit, gram)
			}
		}
	}
	for ; at+gramSize-1 <= len(text); at += 2 {
		var padded [gramSize]byte
		copy(padded[:], text[at:])
		if gram := binary.LittleEndian.Uint32(padded[:]); s.used[hash(gram)] != 0 {
			found = s.confirm(found, text, at, gram)
		}
	}
	return found
}

// A stretch has as many grams as a word has bits.
const stretchSize = 128

type stretch [stretchSize + 8]byte

// sift returns a bit for each gram that may belong to a keyword. It has no branch on the text:
// a wrong guess of the processor costs as much as ten probes.
func (s *Set) sift(text *stretch) (hits uint64) {
	used := &s.used
	probe := func(hits uint64, gram []byte) uint64 {
		return 2*hits + uint64(used[hash(binary.LittleEndian.Uint32(gram))])
	}
	for at := stretchSize - 32; at >= 0; at -= 32 {
		w := (*[32 + gramSize]byte)(text[at:])
		// Four short chains, so that no probe waits for the one before.
		a := probe(probe(probe(probe(0, w[30:]), w[28:]), w[26:]), w[24:])
		b := probe(probe(probe(probe(0, w[22:]), w[20:]), w[18:]), w[16:])
		c := probe(probe(probe(probe(0, w[14:]), w[12:]), w[10:]), w[8:])
		d := probe(probe(probe(probe(0, w[6:]), w[4:]), w[2:]), w[0:])
		hits = hits<<16 | a<<12 | b<<8 | c<<4 | d
	}
	return hits
}

func (s *Set) confirm(found []Match, text []byte, at int, gram uint32) []Match {
	for i := s.first[secondHash(gram)]; i != 0; i = s.candidates[i].next {
		c := &s.candidates[i]
		start := at - int(c.offset)
		if c.gram == gram && start >= 0 && start+len(c.word) <= len(text) &&
			string(text[start:start+len(c.word)]) == c.word {
			found = append(found, Match{int32(start), c.index})
		}
	}
	return found
}
