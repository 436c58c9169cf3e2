package keyword

import (
	"encoding/binary"
	"math"
	"strings"
	"sync"
)

// everyday is what the logs of any busy host are made of. It only steers the choice of keywords and
// of their grams, and so the speed; nothing is missed for a word that is here or is not.
const everyday = `failed failure error errors timeout timed out warning unable to cannot could not found disabled enabled
denied refused invalid unknown started starting stopped stopping finished created removed deleted closed opened
connection connected disconnected session service server client device driver module kernel systemd process
request response message status state event command operation version address port interface network link user root
from for with of the is on in at by and no type name file directory mount memory success successfully entered
accepted received sending loaded loading register registered configuration config value time task job level info
debug check ready reached target running exited code result count size data read write queue ` +
	`rpc: rpcrdma_ svcrdma: 0000:00 00:00:0 0x00000 ffff 192.168.1 127.0.0.1 10.0.0`

var everydayGrams = sync.OnceValue(func() *[1 << secondBits]bool {
	var grams [1 << secondBits]bool
	for word := range strings.FieldsSeq(everyday) {
		for at, padded := 0, " "+word+" "; at+gramSize <= len(padded); at++ {
			grams[foldedHash(padded[at:])] = true
		}
	}
	return &grams
})

// foldedHash is that of the first gram, whatever the case of its letters.
func foldedHash(word string) uint32 {
	return secondHash(binary.LittleEndian.Uint32([]byte(word[:gramSize])) | 0x20202020)
}

// Distinct counts the word's groups of four bytes that are not part of everyday words.
func Distinct(word string) int {
	count, everyday := 0, everydayGrams()
	for at := 0; at+gramSize <= len(word); at++ {
		if !everyday[foldedHash(word[at:])] {
			count++
		}
	}
	return count
}

// frequencies says how often a sample has each hash. It is nil without a sample.
type frequencies []uint16

func countGrams(sample []byte) frequencies {
	if len(sample) == 0 {
		return nil
	}
	f := make(frequencies, 1<<tableBits)
	for at := 0; at+gramSize <= len(sample); at++ {
		if count := &f[hash(binary.LittleEndian.Uint32(sample[at:]))]; *count < math.MaxUint16 {
			*count++
		}
	}
	return f
}

// rarestWindow returns the start of the five bytes whose two grams the sample has least often.
// Of equals it takes those least like everyday words, as the rest of the text may differ.
func (f frequencies) rarestWindow(word string) int {
	if f == nil {
		return max(len(word)-gramSize-1, 0) / 2
	}
	count := func(at int) int { return int(f[hash(binary.LittleEndian.Uint32([]byte(word[at:at+gramSize])))]) }
	best, bestCost := 0, math.MaxInt
	for at := 0; at+gramSize < len(word); at++ {
		if cost := 4*(count(at)+count(at+1)) - Distinct(word[at:at+gramSize+1]); cost < bestCost {
			best, bestCost = at, cost
		}
	}
	return best
}
