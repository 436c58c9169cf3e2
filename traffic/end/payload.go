package end

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// payload is the seed of a step's bytes. Each step has its own, so that stale or misplaced data never passes.
type payload uint64

func (p payload) fill(b []byte) { p.write(b, 0) }

// spoil makes every byte wrong, so that one that never arrives is noticed.
func (p payload) spoil(b []byte) { p.write(b, ^uint64(0)) }

func (p payload) write(b []byte, flip uint64) {
	words := rand.NewPCG(uint64(p), 0)
	for ; len(b) >= 8; b = b[8:] {
		binary.LittleEndian.PutUint64(b, words.Uint64()^flip)
	}
	copy(b, binary.LittleEndian.AppendUint64(nil, words.Uint64()^flip))
}

func (p payload) compare(got []byte) *facts.Corruption {
	want := make([]byte, len(got))
	p.fill(want)
	if bytes.Equal(got, want) {
		return nil
	}
	var c *facts.Corruption
	for i := range got {
		if got[i] == want[i] {
			continue
		}
		if c == nil {
			c = &facts.Corruption{Offset: i, Want: want[i], Got: got[i]}
		}
		c.Bytes++
		if got[i] == ^want[i] {
			c.Untouched++
		}
	}
	return c
}
