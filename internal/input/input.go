// Package input turns the arguments of an offline command into plain streams: it walks folders,
// decompresses and opens archives, within limits. It writes nothing to disk.
package input

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
)

// Stdin is the argument that stands for standard input.
const Stdin = "-"

// File is one stream, already decompressed.
type File struct {
	// Name is the path, followed by the member's name for a file in an archive.
	Name string
	// Found says that the file was in a folder or an archive, and was not asked for by name.
	Found bool
	io.Reader
}

// Entry is a thing in a folder or an archive, before it is opened.
type Entry struct {
	// Path is that on disk, or the member's name with no leading slash and no "..".
	Path     string
	IsFolder bool
	// Archive, Member and Content are set in an archive. Archive is its File's name.
	Archive string
	Member  *tar.Header
	Content io.Reader
}

// Walker visits the files behind arguments.
type Walker struct {
	Stdin io.Reader
	Visit func(File) error
	// Skipped hears of a file in a folder or an archive that could not be read. The walk goes on.
	Skipped func(name string, reason error)
	// Whole, if set, knows by its first bytes an archive that Visit wants unopened.
	Whole func(head []byte) bool
	// Sift, if set, may take an entry, which is then not walked. Its error ends the folder or the archive.
	Sift func(Entry) (taken bool, err error)
	// FollowLinks makes a link to a file count as the file, inside a folder too.
	FollowLinks bool

	read, total atomic.Int64
}

// Progress returns the bytes read from disk so far and the size of the files opened so far. It may
// be called during a walk.
func (w *Walker) Progress() (read, total int64) { return w.read.Load(), w.total.Load() }

// Walk visits a file, every file below a folder, or standard input.
func (w *Walker) Walk(ctx context.Context, argument string) error {
	if argument == Stdin {
		return named("standard input", w.unpack(File{Name: "stdin", Reader: &meter{ctx, w.Stdin, &w.read}}, 0))
	}
	info, err := os.Stat(argument)
	if err != nil {
		return named(argument, err)
	}
	if !info.IsDir() {
		return named(argument, w.open(ctx, File{Name: argument}))
	}
	// The separator makes a link to a folder count as the folder. Those inside it do not.
	return filepath.WalkDir(argument+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && w.Sift != nil {
			switch taken, err := w.Sift(Entry{Path: path, IsFolder: entry.IsDir()}); {
			case err != nil, taken && !entry.IsDir():
				return named(path, err)
			case taken:
				return fs.SkipDir
			}
		}
		if err == nil && w.FollowLinks && entry.Type() == fs.ModeSymlink {
			var target fs.FileInfo
			target, err = os.Stat(path)
			entry = fs.FileInfoToDirEntry(target)
		}
		if err == nil && entry.Type().IsRegular() {
			err = w.open(ctx, File{Name: path, Found: true})
		}
		if err != nil && ctx.Err() == nil {
			w.Skipped(path, withoutPath(err))
		}
		return ctx.Err()
	})
}

func (w *Walker) open(ctx context.Context, f File) error {
	file, err := os.Open(f.Name)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil {
		w.total.Add(info.Size())
	}
	f.Reader = &meter{ctx, file, &w.read}
	return w.unpack(f, 0)
}

func named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read %s: %w", name, withoutPath(err))
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Until returns a reader that fails once the context has ended.
func Until(ctx context.Context, r io.Reader) io.Reader { return &meter{ctx, r, new(atomic.Int64)} }

// meter counts what is read, and stops when its context ends.
type meter struct {
	ctx   context.Context
	from  io.Reader
	count *atomic.Int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.from.Read(p)
	m.count.Add(int64(n))
	return n, err
}
