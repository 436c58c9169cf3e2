package nfs

import (
	"context"
	"io"
	"path"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/filerule"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/xdr"
)

const (
	// listBytes keeps a listing within one small packet, so that it is safe on a path that is not proven yet.
	listBytes = 900

	searchTime        = 2 * time.Second
	searchDirectories = 8
	searchPages       = 8
)

type entry struct {
	name string
	Attributes
}

// position is where a listing goes on. The zero position is the start of the directory.
type position struct{ cookie, verifier uint64 }

// page is the answer to one READDIR.
type page struct {
	entries []entry
	next    position
	last    bool
}

// Found is what a search has met. File and Directory are nil if there was none.
type Found struct {
	// File is the largest that may be read, and Path leads to it from the export.
	File *File
	Path string
	Size uint64
	// Directory is the one with the most entries.
	Directory *File
}

type search struct {
	Found
	client      *Client
	wanted      uint64
	until       time.Time
	queue       []directory
	mostEntries int
}

type directory struct {
	handle handle
	path   string
}

// Search looks at the first entries of a few directories for a file that package filerule allows and
// the caller can read. It stops at one of the wanted size, or after two seconds.
func (c *Client) Search(ctx context.Context, wanted uint64) (Found, error) {
	if err := c.Attach(ctx); err != nil {
		return Found{}, err
	}
	s := search{client: c, wanted: wanted, until: time.Now().Add(searchTime), queue: []directory{{handle: c.root}}}
	for i := 0; i < len(s.queue); i++ {
		if err := s.visit(ctx, s.queue[i]); err != nil {
			return Found{}, err
		}
	}
	return s.Found, nil
}

func (s *search) over() bool { return s.Size >= s.wanted || time.Now().After(s.until) }

// visit passes over whatever the server refuses.
func (s *search) visit(ctx context.Context, dir directory) error {
	var listed page
	entries := 0
	for i := 0; i < searchPages && !listed.last && !s.over(); i++ {
		var err error
		listed, err = s.client.dialect.list(ctx, dir.handle, listed.next, listBytes)
		if Answered(err) {
			return nil
		}
		if err != nil {
			return during("READDIR", err)
		}
		entries += len(listed.entries)
		if entries > s.mostEntries {
			s.Directory, s.mostEntries = &File{s.client, dir.handle}, entries
		}
		for _, e := range listed.entries {
			if err := s.consider(ctx, dir, e); err != nil && !Answered(err) {
				return err
			}
		}
	}
	return nil
}

func (s *search) consider(ctx context.Context, parent directory, e entry) error {
	descend := e.Directory && len(s.queue) < searchDirectories
	better := e.Regular && e.Size > s.Size && e.mayRead()
	if filerule.Hidden(e.name) || !descend && !better || s.over() {
		return nil
	}
	found, err := s.client.dialect.lookup(ctx, parent.handle, e.name)
	if err != nil {
		return during("LOOKUP", err)
	}
	name := path.Join(parent.path, e.name)
	if descend {
		s.queue = append(s.queue, directory{found, name})
		return nil
	}
	file := &File{s.client, found}
	_, err = file.ReadAt(ctx, make([]byte, 1), 0)
	if err == io.EOF { //nolint:errorlint // A wrapped EOF is a lost connection.
		return nil
	}
	if err == nil {
		s.File, s.Path, s.Size = file, name, e.Size
	}
	return err
}

func (a Attributes) mayRead() bool {
	file := filerule.File{
		Size: int64(a.Size), Stored: int64(a.Stored),
		Accessed: a.Accessed, Modified: a.Modified, Changed: a.Changed,
	}
	return file.MayRead(time.Now())
}

// List draws a listing of a directory that is up to size bytes long. whole says that the directory ended in it.
func (f *File) List(ctx context.Context, size int) (whole bool, err error) {
	listed, err := f.client.dialect.list(ctx, f.handle, position{}, size)
	return listed.last, during("READDIR", err)
}

func decodeName(d *xdr.Decoder) string {
	name := d.Text(maxName)
	if name == "" {
		d.Fail("a directory entry without a name")
	}
	return name
}
