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

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
)

// Stdin is the argument that stands for standard input.
const Stdin = "-"

// File is one stream, already decompressed.
type File struct {
	// Name is the path, followed by the member's name for a file in an archive.
	Name string
	// Found says that the file was in a folder or an archive, and was not asked for by name.
	Found bool
	// Head is the first bytes, which the Reader yields too.
	Head []byte
	io.Reader
}

// Entry is a thing in a folder or an archive, before it is opened.
type Entry struct {
	// Path is that on disk, or the member's name with no leading slash and no "..".
	Path             string
	IsFolder, IsLink bool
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

	// Budget is shared by all walks.
	Budget Budget

	total atomic.Int64
}

// Progress returns the bytes read from disk so far and the size of the files opened so far. It may
// be called during a walk.
func (w *Walker) Progress() (read, total int64) { return w.Budget.read.Load(), w.total.Load() }

// Walk visits a file, every file below a folder, or standard input. It ends with its context, even
// while a pipe or a terminal stays silent.
func (w *Walker) Walk(ctx context.Context, argument string) error {
	w.Budget.interrupted = ctx.Err
	if argument == Stdin {
		open := func() (io.ReadCloser, error) { return io.NopCloser(w.Stdin), nil }
		return named("standard input", w.readPipe(ctx, "stdin", open))
	}
	info, err := os.Stat(argument)
	switch {
	case err != nil:
	case info.IsDir():
		return w.walkFolder(ctx, argument)
	case info.Mode().IsRegular():
		err = w.readFile(ctx, File{Name: argument})
	default:
		err = w.readPipe(ctx, argument, func() (io.ReadCloser, error) { return os.Open(argument) })
	}
	return named(argument, err)
}

func (w *Walker) walkFolder(ctx context.Context, folder string) error {
	// The separator makes a link to a folder count as the folder. Those inside it do not.
	return filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && w.Sift != nil {
			taken, err := w.Sift(Entry{Path: path, IsFolder: entry.IsDir(), IsLink: entry.Type() == fs.ModeSymlink})
			if err != nil || taken && !entry.IsDir() {
				return named(path, err)
			}
			if taken {
				return fs.SkipDir
			}
		}
		switch {
		case err != nil:
		case entry.Type() == fs.ModeSymlink:
			err = w.readLink(ctx, folder, path)
		case entry.Type().IsRegular():
			err = w.readFile(ctx, File{Name: path, Found: true})
		}
		if endsWalk(err) {
			return named(path, err)
		}
		if err != nil {
			w.Skipped(path, withoutPath(err))
		}
		return ctx.Err()
	})
}

var errLink = errors.New("it is a link that leads out of its folder or archive: give its target by name")

// readLink passes over a link within the folder, since the walk comes to its target anyway.
func (w *Walker) readLink(ctx context.Context, folder, link string) error {
	if !w.FollowLinks {
		target, err := os.Readlink(link)
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(folder, link) // the link lies below the folder
		if leadsOutside(name, target) {
			return errLink
		}
	}
	info, err := os.Stat(link)
	if err != nil || !w.FollowLinks || !info.Mode().IsRegular() {
		return err
	}
	return w.readFile(ctx, File{Name: link, Found: true})
}

// leadsOutside takes the link's name from the top of its folder or archive.
func leadsOutside(link, target string) bool {
	return filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(link), target))
}

func (w *Walker) readFile(ctx context.Context, f File) error {
	file, err := os.Open(f.Name)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil {
		w.total.Add(info.Size())
	}
	f.Reader = &meter{ctx, file, &w.Budget.read}
	return w.unpack(f, 0)
}

// readPipe leaves opening and reading to a goroutine, since either may wait for ever.
func (w *Walker) readPipe(ctx context.Context, name string, open func() (io.ReadCloser, error)) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	defer stop()
	go func() {
		defer crash.Guard()
		source, err := open()
		if err == nil {
			defer source.Close()
			const bufferSize = 256 << 10
			// The wrapper hides a file's WriteTo, which would bring its own small buffer.
			_, err = io.CopyBuffer(writer, struct{ io.Reader }{source}, make([]byte, bufferSize))
		}
		writer.CloseWithError(err)
	}()
	return w.unpack(File{Name: name, Reader: &meter{ctx, reader, &w.Budget.read}}, 0)
}

func named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read %s: %w", name, withoutPath(err))
}

func withoutPath(err error) error {
	if pathError, ok := err.(*fs.PathError); ok { //nolint:errorlint // A wrapped one is about another file.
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
