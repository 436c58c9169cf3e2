package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/text"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/keyword"
)

const (
	// MaxLine is the longest line, in bytes, that is sure to be accepted.
	MaxLine = blockSize / 2
	// blockSize is that of the first block, and of one with a long line.
	blockSize = 512 << 10
	// usualSize lets a block stay in the second-level cache while it is searched.
	usualSize = 256 << 10
	// blocksInFlight bounds the memory of the pipeline.
	blocksInFlight = 8
)

// ErrLongLine refuses an input.
var ErrLongLine = fmt.Errorf("a line is longer than the limit of %d KiB", MaxLine>>10)

// block is a run of whole lines.
type block struct {
	buffer, text []byte
	// wanted lists the lines with a keyword or a possible prompt, and lines counts them all.
	wanted  []wantedLine
	lines   int
	matches []keyword.Match
	// searched receives a value when the fields above are ready.
	searched chan struct{}
}

type wantedLine struct {
	start, end int32
	// index counts the lines before this one in the block.
	index   int32
	formats formatSet
}

// blockReader cuts an input at line ends.
type blockReader struct {
	input io.Reader
	carry []byte
	// err is io.EOF after the last block.
	err error
}

// fill reads about size bytes, or more if it takes more to end a line.
func (r *blockReader) fill(b *block, size int) {
	n := copy(b.buffer, r.carry)
	readUpTo := func(limit int) {
		for n < limit && r.err == nil {
			var more int
			more, r.err = r.input.Read(b.buffer[n:limit])
			n += more
		}
	}
	if readUpTo(size); bytes.IndexByte(b.buffer[:n], '\n') < 0 {
		readUpTo(len(b.buffer))
	}
	b.text = b.buffer[:n]
	if r.err != nil {
		return
	}
	end := bytes.LastIndexByte(b.text, '\n') + 1
	if end == 0 {
		end = max(bytes.LastIndexByte(b.text, '\r'), bytes.LastIndexByte(b.text, 0)) + 1
	}
	if n-end > MaxLine {
		r.err = ErrLongLine
	}
	r.carry = append(r.carry[:0], b.text[end:]...)
	b.text = b.text[:end]
}

func (s *Stream) readBlocks(input io.Reader, linesBefore int) error {
	r := &blockReader{input: input}
	first := spareBlocks.Get().(*block)
	defer spareBlocks.Put(first)
	r.fill(first, blockSize)
	if err := r.checkText(first); err != nil {
		return err
	}
	lines := s.feedPaste(tidyPaste(first.text), linesBefore)
	if r.err == nil {
		s.keywords = keyword.NewSet(s.words, first.text)
		s.feedRest(r, lines)
	}
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// checkText says why the input that starts with this block is no text.
func (r *blockReader) checkText(first *block) error {
	start := first.text
	if len(start) == 0 {
		start = r.carry
	}
	if len(start) > 0 && len(bytes.TrimLeft(start, "\x00")) == 0 && errors.Is(r.err, io.EOF) {
		return text.ErrBinary
	}
	return text.Check(start)
}

// spareBlocks serves all streams, of which a run over many hosts' archives has thousands.
var spareBlocks = sync.Pool{New: func() any {
	return &block{buffer: make([]byte, blockSize), searched: make(chan struct{}, 1)}
}}

// feedRest reads and searches blocks in the background, and feeds them in their order.
func (s *Stream) feedRest(r *blockReader, linesBefore int) {
	free, inOrder := make(chan *block, blocksInFlight), make(chan *block, blocksInFlight)
	for range blocksInFlight {
		b := spareBlocks.Get().(*block)
		defer spareBlocks.Put(b)
		free <- b
	}
	// A worker searches the block that it has read, which is still in its core's cache.
	var reading sync.Mutex
	next := func() *block {
		reading.Lock()
		defer reading.Unlock()
		if r.err != nil {
			return nil
		}
		b := <-free
		r.fill(b, usualSize)
		if inOrder <- b; r.err != nil {
			close(inOrder)
		}
		return b
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), blocksInFlight/2) {
		workers.Go(func() {
			defer crash.Guard()
			for b := next(); b != nil; b = next() {
				s.search(b)
				b.searched <- struct{}{}
			}
		})
	}
	for b := range inOrder {
		<-b.searched
		s.feedBlock(b, linesBefore)
		s.hosts.edges.noteBlock(b.text)
		linesBefore += b.lines
		free <- b
	}
	workers.Wait()
}

var newline = []byte{'\n'}

// search lists the block's wanted lines.
func (s *Stream) search(b *block) {
	b.text = tidy(b.text)
	b.matches = findPrompts(s.keywords.Find(b.matches[:0], b.text), b.text)
	b.wanted = b.wanted[:0]
	// passed is the start of the line with the number lines.
	passed, lines := 0, 0
	for _, match := range b.matches {
		if at := int(match.Start); at >= passed {
			start := passed
			end := lineEnd(b.text, start)
			if end < at {
				start += bytes.LastIndexByte(b.text[start:at], '\n') + 1
				lines += bytes.Count(b.text[passed:start], newline)
				end = lineEnd(b.text, at)
			}
			b.wanted = append(b.wanted, wantedLine{start: int32(start), end: int32(end), index: int32(lines)})
			passed, lines = end+1, lines+1
		}
		if match.Index != possiblePrompt {
			b.wanted[len(b.wanted)-1].formats |= s.wakes[match.Index]
		}
	}
	b.lines = lines + bytes.Count(b.text[min(passed, len(b.text)):], newline)
}

const possiblePrompt = -1

// findPrompts adds the places where a prompt may end, which are too short to be keywords.
func findPrompts(matches []keyword.Match, text []byte) []keyword.Match {
	before := len(matches)
	for _, sign := range []byte("#$") {
		for at := 0; ; at++ {
			n := bytes.IndexByte(text[at:], sign)
			if n < 0 {
				break
			}
			if at += n; at+1 < len(text) && text[at+1] == ' ' {
				matches = append(matches, keyword.Match{Start: int32(at), Index: possiblePrompt})
			}
		}
	}
	if len(matches) > before {
		slices.SortFunc(matches, func(a, b keyword.Match) int { return int(a.Start - b.Start) })
	}
	return matches
}

func lineEnd(text []byte, from int) int {
	if n := bytes.IndexByte(text[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(text)
}
