package input

import (
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
)

// ErrDamaged marks a packed stream that breaks off or is corrupt. What came before has been visited.
var ErrDamaged = errors.New("its packed data is damaged or cut short")

var errZip = errors.New("it is a zip file: unpack it, and give the folder")

// container is a format that holds other files, known by the bytes at an offset.
type container struct {
	offset int
	magic  string
	// open passes each file inside to w.unpack, at the given depth.
	open func(w *Walker, f File, depth int) error
}

// containers is the place to add a kind of archive.
func containers() []container {
	return []container{
		{0, "\x1f\x8b", compressed(func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) })},
		{4, "1AY&SY", compressed(func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil })},
		{0, "\xfd7zXZ\x00", compressed(func(r io.Reader) (io.Reader, error) { return xz.NewReader(r, maxWindow) })},
		{0, "\x28\xb5\x2f\xfd", compressed(openZstd)},
		{257, "ustar\x00", (*Walker).openTar},
		{257, "ustar  \x00", (*Walker).openTar},
		{0, "PK\x03\x04", func(*Walker, File, int) error { return errZip }},
	}
}

func (w *Walker) unpack(f File, depth int) error {
	f.Reader = &stickyReader{from: f.Reader} // so that an error within the head comes again after it
	head := make([]byte, blockSize)
	n, err := io.ReadFull(f, head)
	if n == 0 && !errors.Is(err, io.EOF) {
		return err
	}
	f.Head = head[:n]
	f.Reader = io.MultiReader(bytes.NewReader(f.Head), f.Reader)
	if w.Whole != nil && w.Whole(f.Head) {
		return w.Visit(f)
	}
	for _, c := range containers() {
		if !bytes.HasPrefix(f.Head[min(c.offset, n):], []byte(c.magic)) {
			continue
		}
		if depth == maxNesting {
			return errNesting
		}
		return c.open(w, f, depth+1)
	}
	return w.Visit(f)
}

// stickyReader repeats its first error.
type stickyReader struct {
	from io.Reader
	err  error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.from.Read(p)
	}
	return n, s.err
}

func openZstd(r io.Reader) (io.Reader, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func compressed(decompress func(io.Reader) (io.Reader, error)) func(*Walker, File, int) error {
	return func(w *Walker, f File, depth int) error {
		plain, err := decompress(f.Reader)
		if err != nil {
			return unpackError(err)
		}
		if closer, ok := plain.(io.Closer); ok {
			defer closer.Close()
		}
		f.Reader = &unpackedReader{from: plain, budget: &w.Budget}
		return w.unpack(f, depth)
	}
}

// unpackError says what a decompressor's or an archive's error means.
func unpackError(err error) error {
	switch {
	case errors.Is(err, ErrDamaged), errors.Is(err, errWindow), endsWalk(err):
		return err
	case errors.Is(err, xz.ErrMemlimit), errors.Is(err, zstd.ErrWindowSizeExceeded),
		errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return errWindow
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return ErrDamaged // Wrapped, they could pass for the regular end.
	}
	return fmt.Errorf("%w (%w)", ErrDamaged, err)
}

func endsWalk(err error) bool {
	return errors.Is(err, ErrOverBudget) || errors.Is(err, context.Canceled)
}

// unpackedReader yields the content of a compressed stream or of a member.
type unpackedReader struct {
	from io.Reader
	// budget is nil where nothing expands.
	budget *Budget
}

func (u *unpackedReader) Read(p []byte) (int, error) {
	n, err := u.from.Read(p)
	if u.budget != nil {
		if err := u.budget.Spend(int64(n)); err != nil {
			return 0, err
		}
	}
	if err != nil && err != io.EOF { //nolint:errorlint // Readers return io.EOF itself.
		err = unpackError(err)
	}
	return n, err
}
