package input

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// blockSize is that of a tar's header.
const blockSize = 512

// openTar reads to the end of the stream. Another archive may follow the first, and only the
// compressor's checksum at the very end shows a flipped bit.
func (w *Walker) openTar(f File, depth int) error {
	stream := f.Reader
	for {
		if err := w.visitMembers(f, depth); err != nil {
			return err
		}
		next, err := skipPadding(stream)
		if next == nil {
			return err
		}
		f.Reader = io.MultiReader(bytes.NewReader(next), stream)
	}
}

// skipPadding returns the first block that is not all zeros, or nil at the end.
func skipPadding(stream io.Reader) ([]byte, error) {
	block := make([]byte, blockSize)
	for {
		n, err := io.ReadFull(stream, block)
		switch {
		case bytes.Count(block[:n], []byte{0}) < n:
			return block[:n], nil
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return nil, nil
		case errors.Is(err, gzip.ErrHeader): // bsdtar pads its output after compressing it
			return nil, nil
		case err != nil:
			return nil, err
		}
	}
}

func (w *Walker) visitMembers(f File, depth int) error {
	stream := &endWatcher{from: f.Reader}
	archive := tar.NewReader(stream)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) && !stream.endedEarly {
			return nil
		}
		if err != nil {
			return unpackError(err)
		}
		if err := w.Budget.admitMember(header.Name, header.Linkname); err != nil {
			return err
		}
		content := &unpackedReader{from: archive}
		if isSparse(header) {
			content.budget = &w.Budget
		}
		entry := Entry{
			Path: path.Clean("/" + header.Name)[1:], IsFolder: header.Typeflag == tar.TypeDir,
			IsLink: header.Typeflag == tar.TypeSymlink, Archive: f.Name, Member: header, Content: content,
		}
		if err := w.visitMember(entry, depth); err != nil {
			return err
		}
	}
}

func (w *Walker) visitMember(e Entry, depth int) error {
	if w.Sift != nil {
		taken, err := w.Sift(e)
		if taken || err != nil {
			return err
		}
	}
	name := e.Archive + ":" + e.Path
	var err error
	switch {
	case e.Member.Typeflag == tar.TypeReg, isSparse(e.Member):
		err = w.unpack(File{Name: name, Found: true, Reader: e.Content}, depth)
	case e.IsLink && leadsOutside(e.Path, e.Member.Linkname):
		err = errLink
	}
	if err == nil || endsWalk(err) {
		return err
	}
	w.Skipped(name, err)
	return nil
}

// isSparse reports whether the archive leaves out a member's zeros, so that reading it expands it.
func isSparse(header *tar.Header) bool {
	for key := range header.PAXRecords {
		if strings.HasPrefix(key, "GNU.sparse.") {
			return true
		}
	}
	return header.Typeflag == tar.TypeGNUSparse
}

// endWatcher notices a tar that lacks its closing blocks, which archive/tar takes for whole.
type endWatcher struct {
	from       io.Reader
	endedEarly bool
}

func (e *endWatcher) Read(p []byte) (int, error) {
	n, err := e.from.Read(p)
	if n < len(p) && errors.Is(err, io.EOF) {
		e.endedEarly = true
	}
	return n, err
}
