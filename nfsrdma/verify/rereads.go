package verify

import (
	"math/rand/v2"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	// rereadLength makes a reply no larger than that to a stat, so it needs no proof that the path carries it.
	rereadLength = 64
	// A few places show quick storage to be quick. Storage that looks slow gets more.
	fewRereads, mostRereads = 4, 7
	briskFirstRead          = 25 * time.Millisecond
	rereadBudget            = 1500 * time.Millisecond
)

// timeStorage reads a few bytes twice at each of several places. Only the first read can wait for the server's
// storage. It comes before all other reads, which fill the server's cache.
func (e *engine) timeStorage() error {
	v := &e.result
	existing := v.Origin == facts.FileGiven || v.Origin == facts.FileFound
	if !e.TimeStorage || e.target.Mount == nil || !existing || !e.file.direct {
		return nil
	}
	reach := v.Size
	if v.Origin == facts.FileFound {
		reach = min(reach, e.usualAmount())
	}
	e.begin("timing the server's storage", 0)
	places := min(mostRereads, (reach+pageSize-1)/pageSize)
	stride := max(reach/places/pageSize, 1)
	shift := rand.Int64N(stride) // An earlier run has left its places in the cache.
	until, brisk := earlier(time.Now().Add(rereadBudget), e.clock.share(4)), 0
	// Going backwards keeps the server from reading ahead.
	for place := places - 1; place >= 0 && brisk < fewRereads && !past(until); place-- {
		r := request{offset: (place*stride + shift) * pageSize, length: rereadLength}
		var reread facts.Reread
		for _, took := range []*time.Duration{&reread.First, &reread.Again} {
			read, err := e.read(r)
			if err != nil {
				return err
			}
			if read.Errno != 0 {
				_, err = e.examineError(read.Operation)
				return err
			}
			*took = read.Took
		}
		v.Rereads = append(v.Rereads, reread)
		if reread.First-reread.Again < briskFirstRead {
			brisk++
		}
	}
	return nil
}
