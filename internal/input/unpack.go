package input

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"path"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// The limits on packed input.
const (
	// maxNesting allows a compressed log in a compressed archive in another one.
	maxNesting = 5
	// maxUnpacked is the most bytes that one compressed stream may yield.
	maxUnpacked = 64 << 30
	// Beyond freeExpansion bytes a stream may be at most maxRatio times its packed size. Real logs
	// stay far below that, so a bomb is refused in a moment and not after maxUnpacked bytes.
	maxRatio      = 1000
	freeExpansion = 256 << 20
	// maxWindow is the history that xz -9 and zstd --long need.
	maxWindow = 128 << 20
)

// Reasons to refuse packed input.
var (
	errNesting  = fmt.Errorf("it is packed more than %d levels deep", maxNesting)
	errTooLarge = fmt.Errorf("it unpacks to more than %d GiB, or to over %d times its size", maxUnpacked>>30, maxRatio)
	errZip      = errors.New("it is a zip file: unpack it, and give the folder")
)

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
		{0, "\xfd7zXZ\x00", compressed(func(r io.Reader) (io.Reader, error) { return xz.NewReader(bufio.NewReader(r)) })},
		{0, "\x28\xb5\x2f\xfd", compressed(openZstd)},
		{257, "ustar\x00", (*Walker).openTar},
		{257, "ustar  \x00", (*Walker).openTar},
		{0, "PK\x03\x04", func(*Walker, File, int) error { return errZip }},
	}
}

func (w *Walker) unpack(f File, depth int) error {
	head := make([]byte, 512)
	n, err := io.ReadFull(f, head)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	head = head[:n]
	f.Reader = io.MultiReader(bytes.NewReader(head), f.Reader)
	if w.Whole != nil && w.Whole(head) {
		return w.Visit(f)
	}
	for _, c := range containers() {
		if !bytes.HasPrefix(head[min(c.offset, n):], []byte(c.magic)) {
			continue
		}
		if depth == maxNesting {
			return errNesting
		}
		return c.open(w, f, depth+1)
	}
	return w.Visit(f)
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
			return damaged(err)
		}
		if closer, ok := plain.(io.Closer); ok {
			defer closer.Close()
		}
		f.Reader = &expansion{plain: plain, walker: w, readBefore: w.read.Load()}
		return w.unpack(f, depth)
	}
}

// ErrDamaged marks a packed stream that breaks off or is corrupt. What came before is good.
var ErrDamaged = errors.New("its packed data is damaged or cut short")

func damaged(err error) error {
	for _, other := range []error{ErrDamaged, errTooLarge, context.Canceled} {
		if errors.Is(err, other) {
			return err
		}
	}
	return fmt.Errorf("%w (%v)", ErrDamaged, err) //nolint:errorlint // An unexpected EOF must not pass for the end.
}

// expansion enforces the limits on what a compressed stream yields.
type expansion struct {
	plain               io.Reader
	walker              *Walker
	readBefore, yielded int64
}

func (e *expansion) Read(p []byte) (int, error) {
	n, err := e.plain.Read(p)
	e.yielded += int64(n)
	if e.yielded > min(maxUnpacked, freeExpansion+maxRatio*(e.walker.read.Load()-e.readBefore)) {
		return n, errTooLarge
	}
	if err != nil && err != io.EOF { //nolint:errorlint // Readers return io.EOF itself.
		err = damaged(err)
	}
	return n, err
}

func (w *Walker) openTar(f File, depth int) error {
	archive := tar.NewReader(f)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return damaged(err)
		}
		member, taken := path.Clean("/" + header.Name)[1:], false
		if w.Sift != nil {
			taken, err = w.Sift(Entry{Path: member, IsFolder: header.Typeflag == tar.TypeDir, Archive: f.Name, Member: header, Content: archive})
		}
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return damaged(err)
		case err != nil:
			return err
		case taken, header.Typeflag != tar.TypeReg:
			continue
		}
		name := f.Name + ":" + member
		err = w.unpack(File{Name: name, Found: true, Reader: archive}, depth)
		if errors.Is(err, errTooLarge) || errors.Is(err, context.Canceled) {
			return err
		}
		if err != nil {
			w.Skipped(name, err)
		}
	}
}
