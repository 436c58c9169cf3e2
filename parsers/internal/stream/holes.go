package stream

import (
	"bytes"
	"fmt"
	"io"
)

const (
	// shortestHole is one more than the NUL bytes beside a character in UTF-32, which must stay to be noticed.
	shortestHole = 4
	// longestHole ends the reading of /dev/zero, and of a sparse file that is no log.
	longestHole = 16 << 30
)

var errLongHole = fmt.Errorf("it has a run of NUL bytes above the limit of %d GiB", longestHole>>30)

// holeSkipper shortens the runs of NUL bytes that a crash or logrotate's copytruncate leaves in a log.
// A hole also ends the line that it broke off, since what follows was written later.
type holeSkipper struct {
	from io.Reader
	// run is the length of the current run, and inLine says that it began within a line.
	run    int64
	inLine bool
}

func (h *holeSkipper) Read(p []byte) (int, error) {
	n, err := h.from.Read(p)
	switch zeros := bytes.Count(p[:n], []byte{0}); {
	case n == 0:
	case zeros == 0:
		h.run, h.inLine = 0, p[n-1] != '\n'
	case zeros == n && h.run >= shortestHole:
		h.run += int64(n)
		n = 0
	default:
		n = len(h.shorten(p[:n]))
	}
	if h.run > longestHole {
		return n, errLongHole
	}
	return n, err
}

// shorten works in place.
func (h *holeSkipper) shorten(data []byte) []byte {
	kept := data[:0]
	for _, c := range data {
		if c != 0 {
			h.run, h.inLine = 0, c != '\n'
		} else {
			h.run++
		}
		if h.run < shortestHole {
			kept = append(kept, c)
		} else if h.inLine {
			kept, h.inLine = append(kept, '\n'), false
		}
	}
	return kept
}
