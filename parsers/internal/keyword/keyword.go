// Package keyword finds any of several hundred literal strings in a large text.
//
// It hashes the four bytes at every second offset and looks them up in a table that fits the
// first-level cache. Each keyword is entered by two neighbouring groups of four bytes, so one of
// them is met wherever the keyword starts. An automaton would wait for a dependent load at every
// byte, which is several times slower.
package keyword

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// Shortest is the least length of a keyword.
const Shortest = gramSize

const (
	gramSize  = 4
	tableBits = 15
)

// Set is a fixed list of keywords. It is safe for concurrent use.
type Set struct {
	// used says which hashes have candidates. It is apart from them to keep the hot table small.
	used       [1 << tableBits]uint8
	first      [1 << tableBits]int32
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

// NewSet panics on a keyword that is shorter than Shortest.
func NewSet(words []string) *Set {
	s := &Set{candidates: make([]candidate, 1)}
	for index, word := range words {
		if len(word) < Shortest {
			panic("keyword too short: " + word)
		}
		at := rarestWindow(word)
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
	h := hash(gram)
	s.candidates = append(s.candidates, candidate{word, gram, int32(offset), int32(index), s.first[h]})
	s.used[h], s.first[h] = 1, int32(len(s.candidates)-1)
}

func hash(gram uint32) uint32 { return gram * 0x9E3779B1 >> (32 - tableBits) }

// rarestWindow returns the start of the five bytes that are least likely in other log lines.
func rarestWindow(word string) int {
	best, bestScore := 0, -1
	for at := 0; at+gramSize < len(word); at++ {
		score := 0
		for _, c := range []byte(word[at : at+gramSize+1]) {
			score += rarity(c)
		}
		if score > bestScore {
			best, bestScore = at, score
		}
	}
	return best
}

func rarity(c byte) int {
	const commonestFirst = " 0e1t:oar2isn.ldcu-pmf"
	if rank := strings.IndexByte(commonestFirst, c); rank >= 0 {
		return rank
	}
	return len(commonestFirst) + 8
}

// Match is one occurrence of the keyword with that index.
type Match struct{ Start, Index int32 }

// Find appends every occurrence in text to found. Those on one line come before those on the next.
func (s *Set) Find(found []Match, text []byte) []Match {
	const step = 16
	at := 0
	for ; at+step+gramSize <= len(text); at += step {
		w := (*[step + gramSize]byte)(text[at:])
		low := s.probe(w[0:]) | s.probe(w[2:])<<1 | s.probe(w[4:])<<2 | s.probe(w[6:])<<3
		high := s.probe(w[8:]) | s.probe(w[10:])<<1 | s.probe(w[12:])<<2 | s.probe(w[14:])<<3
		for hits := low | high<<4; hits != 0; hits &= hits - 1 {
			hit := at + 2*bits.TrailingZeros8(hits)
			found = s.confirm(found, text, hit, binary.LittleEndian.Uint32(text[hit:]))
		}
	}
	for ; at+gramSize-1 <= len(text); at += 2 {
		var padded [gramSize]byte
		copy(padded[:], text[at:])
		found = s.confirm(found, text, at, binary.LittleEndian.Uint32(padded[:]))
	}
	return found
}

func (s *Set) probe(text []byte) uint8 { return s.used[hash(binary.LittleEndian.Uint32(text))] }

func (s *Set) confirm(found []Match, text []byte, at int, gram uint32) []Match {
	for i := s.first[hash(gram)]; i != 0; i = s.candidates[i].next {
		c := &s.candidates[i]
		start := at - int(c.offset)
		if c.gram == gram && start >= 0 && start+len(c.word) <= len(text) && string(text[start:start+len(c.word)]) == c.word {
			found = append(found, Match{int32(start), c.index})
		}
	}
	return found
}
