package records

import (
	"bufio"
	"bytes"
	"errors"
	"strings"
)

// lineReader hands out at most one line at a time. A decoder that reads from it is thus never more than a line
// ahead, which keeps line numbers exact and leaves the text after the records unread.
type lineReader struct {
	from *bufio.Reader
	// piece is the current line, or a part of a long one. The bytes before at have been handed out.
	piece []byte
	at    int
	// number is that of the current line, and ended counts the line ends so far.
	number, ended int
	// inRecord counts the bytes fetched since the user last reset it.
	inRecord int
}

// fetch makes sure that the piece has unread bytes.
func (r *lineReader) fetch() error {
	if r.at < len(r.piece) {
		return nil
	}
	if r.inRecord > MaxRecord {
		return ErrLongRecord
	}
	piece, err := r.from.ReadSlice('\n')
	if len(piece) == 0 {
		return err
	}
	r.piece, r.at = append(r.piece[:0], piece...), 0
	r.inRecord += len(piece)
	r.number = r.ended + 1
	if err == nil {
		r.ended++
	}
	return nil
}

func (r *lineReader) Read(p []byte) (int, error) {
	if err := r.fetch(); err != nil {
		return 0, err
	}
	n := copy(p, r.piece[r.at:])
	r.at += n
	return n, nil
}

// line returns the rest of the current line, or the next one, without its end.
func (r *lineReader) line() (string, error) {
	var line []byte
	for !bytes.HasSuffix(line, []byte{'\n'}) {
		err := r.fetch()
		if err != nil && (line == nil || errors.Is(err, ErrLongRecord)) {
			return "", err
		}
		if err != nil {
			break
		}
		line = append(line, r.piece[r.at:]...)
		r.at = len(r.piece)
	}
	return strings.TrimRight(string(line), "\r\n"), nil
}

// ahead returns the start of the next line without reading it. It is empty at the end of the input.
func (r *lineReader) ahead() []byte {
	const enough = 256
	start, _ := r.from.Peek(enough)
	if end := bytes.IndexByte(start, '\n'); end >= 0 {
		return start[:end+1]
	}
	return start
}
