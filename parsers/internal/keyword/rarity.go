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

// rarestWindow returns the start of the five bytes that are least likely in other log lines.
func rarestWindow(word string) int {
	const commonestFirst, perDistinctGram = " 0e1t:oar2isn.ldcu-pmf", 40
	var commonness [256]int8
	for rank, c := range []byte(commonestFirst) {
		commonness[c] = int8(len(commonestFirst) + 8 - rank)
	}
	best, bestScore := 0, math.MinInt
	for at := 0; at+gramSize < len(word); at++ {
		window := word[at : at+gramSize+1]
		score := perDistinctGram * Distinct(window)
		for i := range len(window) {
			score -= int(commonness[window[i]])
		}
		if score > bestScore {
			best, bestScore = at, score
		}
	}
	return best
}
