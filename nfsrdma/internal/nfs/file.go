package nfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/xdr"
)

const (
	typeRegular   = 1
	typeDirectory = 2

	maxName  = 1024
	pageSize = 4096
)

type handle []byte

// Attributes tell whether two reads saw the same file in the same state.
type Attributes struct {
	Regular, Directory bool
	Size               uint64
	// FileID is the inode number.
	FileID uint64
	// Change differs after any change: it is NFSv4's change attribute, or NFSv3's ctime in nanoseconds.
	Change   uint64
	Modified time.Time
}

func (a *Attributes) setType(kind uint32) {
	a.Regular, a.Directory = kind == typeRegular, kind == typeDirectory
}

// File is a file handle. It needs no closing.
type File struct {
	client *Client
	handle handle
}

// Open looks up a path below the export. It follows no symbolic link.
func (c *Client) Open(ctx context.Context, path string) (*File, error) {
	if err := c.Attach(ctx); err != nil {
		return nil, err
	}
	found, err := walk(ctx, c.dialect, c.root, path)
	if err != nil {
		return nil, err
	}
	return &File{c, found}, nil
}

// Via returns the same file for another client, which has attached with the same version.
func (f *File) Via(other *Client) *File { return &File{other, f.handle} }

// Stat asks the server for the file's attributes.
func (f *File) Stat(ctx context.Context) (Attributes, error) {
	attributes, err := f.client.dialect.getattr(ctx, f.handle)
	return attributes, during("GETATTR", err)
}

// ReadAt is io.ReaderAt with a context. It takes one READ, unless p is larger than Limits().Read,
// which shrinks if there is too little lockable memory.
func (f *File) ReadAt(ctx context.Context, p []byte, offset int64) (done int, err error) {
	if offset < 0 {
		return 0, fs.ErrInvalid
	}
	limits := &f.client.limits
	for done < len(p) {
		size := min(len(p)-done, limits.Read)
		n, eof, err := f.client.dialect.read(ctx, f.handle, p[done:done+size], uint64(offset)+uint64(done))
		if errors.Is(err, rpc.ErrTooLarge) && size > pageSize {
			limits.Read = max(size/2&^(pageSize-1), pageSize)
			continue
		}
		if err == nil && n == 0 && !eof {
			err = fmt.Errorf("%w: no data and no end of file", xdr.ErrMalformed)
		}
		if err != nil {
			return done, during("READ", err)
		}
		if done += n; eof && done < len(p) {
			return done, io.EOF
		}
	}
	return done, nil
}

type entry struct {
	name string
	Attributes
}

// listBytes keeps a listing within one small packet, so that it is safe on a path that is not proven yet.
const listBytes = 900

// FindFile looks at the first entries of a few directories, and returns the largest readable file among them.
// It stops at one of the wanted size. The result is nil if there is none.
func (c *Client) FindFile(ctx context.Context, wanted uint64) (best *File, size uint64, err error) {
	const maxDirectories = 8
	if err := c.Attach(ctx); err != nil {
		return nil, 0, err
	}
	queue := []handle{c.root}
	for i := 0; i < len(queue) && size < wanted; i++ {
		entries, err := c.dialect.list(ctx, queue[i])
		if err != nil && !Answered(err) {
			return nil, 0, during("READDIR", err)
		}
		for _, e := range entries {
			descend := e.Directory && len(queue) < maxDirectories && e.name[0] != '.'
			if !descend && (!e.Regular || e.Size <= size || size >= wanted) {
				continue
			}
			found, err := c.dialect.lookup(ctx, queue[i], e.name)
			file := &File{c, found}
			if err == nil && !descend {
				_, err = file.ReadAt(ctx, make([]byte, 1), 0)
			}
			switch {
			case err == nil && descend:
				queue = append(queue, found)
			case err == nil:
				best, size = file, e.Size
			case !Answered(err) && err != io.EOF: //nolint:errorlint // A wrapped EOF is a lost connection.
				return nil, 0, err
			}
		}
	}
	return best, size, nil
}

func decodeName(d *xdr.Decoder) string {
	name := d.Text(maxName)
	if name == "" {
		d.Fail("a directory entry without a name")
	}
	return name
}
