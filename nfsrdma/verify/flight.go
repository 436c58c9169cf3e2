package verify

import (
	"runtime"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	// firstChunk is small enough to cross a crawling link in good time.
	firstChunk = 64 << 10
	// The depths are the most calls in flight. Sixteen of 1 MiB fill a 200 Gb/s link at 0.6 ms a call.
	quickDepth = 4
	wholeDepth = 16

	// More is sent while calls take less than brisk, and less once they take longer than sluggish.
	// So no call waits long behind the others, and slowness is not taken for a hang.
	brisk    = 250 * time.Millisecond
	sluggish = time.Second
)

// flight keeps several transfers under way, and lands them in their order.
type flight[T any] struct {
	e     *engine
	queue []transfer[T]
	spare [][]byte

	chunk, maxChunk int
	depth, maxDepth int
}

type transfer[T any] struct {
	*pending[T]
	buffer []byte
}

func newFlight[T any](e *engine, l limit) *flight[T] {
	f := &flight[T]{e: e, chunk: min(firstChunk, l.largest()), maxChunk: l.largest(), depth: 1, maxDepth: quickDepth}
	if e.Whole {
		f.maxDepth = wholeDepth
	}
	if e.target.Mount == nil {
		// With no network to wait for, more buffers only push each other out of the processor's cache.
		f.maxDepth = min(f.maxDepth, 2*runtime.GOMAXPROCS(0))
	}
	return f
}

func (f *flight[T]) hasRoom() bool { return len(f.queue) < f.depth }
func (f *flight[T]) empty() bool   { return len(f.queue) == 0 }

// buffer returns memory for the transfer at offset. It ends on a multiple of the chunk size, or at end.
func (f *flight[T]) buffer(offset, end int64) []byte {
	if len(f.spare) == 0 {
		f.spare = append(f.spare, newBuffer(f.maxChunk))
	}
	last := len(f.spare) - 1
	buffer := f.spare[last]
	f.spare = f.spare[:last]
	return buffer[:min(int64(f.chunk)-offset%int64(f.chunk), end-offset)]
}

func (f *flight[T]) launch(buffer []byte, operation facts.Operation, do func() (T, error)) error {
	err := f.e.mayCall()
	if err == nil {
		f.queue = append(f.queue, transfer[T]{launch(operation, do), buffer})
	}
	return err
}

// land waits for the oldest transfer. Its buffer is good until the next call of buffer.
func (f *flight[T]) land() (outcome[T], []byte, error) {
	oldest := f.queue[0]
	f.queue = f.queue[1:]
	landed, err := await(f.e, oldest.pending)
	if err != nil {
		return landed, nil, err
	}
	f.spare = append(f.spare, oldest.buffer)
	switch {
	case landed.Took < brisk && f.chunk < f.maxChunk:
		f.chunk = min(2*f.chunk, f.maxChunk)
	case landed.Took < brisk, landed.Took < sluggish/2 && f.depth == 1:
		f.depth = min(f.depth+1, f.maxDepth)
	case landed.Took > sluggish && f.depth > 1:
		f.depth /= 2
	case landed.Took > sluggish:
		f.chunk = max(f.chunk/2, min(firstChunk, f.maxChunk))
	}
	return landed, oldest.buffer, nil
}

// drain waits for the transfers that are still out, and drops their results.
func (f *flight[T]) drain() {
	for !f.empty() {
		if f.e.settled() {
			_, _, _ = f.land() // An error is recorded.
			continue
		}
		f.e.abandoned, f.queue = append(f.e.abandoned, f.queue[0].done), f.queue[1:]
	}
	f.depth = 1
}
