package nfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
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
	// Stored is how many bytes the file takes on disk.
	Size, Stored uint64
	// FileID is the inode number.
	FileID uint64
	// Change differs after any change: it is NFSv4's change attribute, or NFSv3's ctime in nanoseconds.
	Change                      uint64
	Accessed, Modified, Changed time.Time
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
