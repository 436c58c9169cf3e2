package nfs

import (
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/filerule"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const (
	// listBytes keeps a listing within one small packet, so that it is safe on a path that is not proven yet.
	listBytes = 900

	searchTime        = 2 * time.Second
	searchDirectories = 8
	searchPages       = 8
	searchTries       = 4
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
	client *Client
	wanted uint64
	until  time.Time

	queue, files []object
	// largeEnough counts the files of the wanted size. One alone might prove unreadable.
	largeEnough int
	longest     *File
	mostEntries int
}

// object is a file or directory that the search has looked up.
type object struct {
	handle handle
	path   string
	size   uint64
}

// Search looks at the first entries of a few directories for a file that package filerule allows and
// the caller can read. It stops at a few of the wanted size, or after two seconds.
func (c *Client) Search(ctx context.Context, wanted uint64) (Found, error) {
	if err := c.Attach(ctx); err != nil {
		return Found{}, err
	}
	s := search{client: c, wanted: wanted, until: time.Now().Add(searchTime), queue: []object{{handle: c.root}}}
	for i := 0; i < len(s.queue); i++ {
		if err := s.visit(ctx, s.queue[i]); err != nil {
			return Found{}, err
		}
	}
	return s.pick(ctx)
}

// pick tries the largest files first, so that none is read but the one that is returned.
func (s *search) pick(ctx context.Context) (Found, error) {
	slices.SortStableFunc(s.files, func(a, b object) int { return cmp.Compare(b.size, a.size) })
	for _, candidate := range s.files[:min(len(s.files), searchTries)] {
		file := &File{s.client, candidate.handle}
		_, err := file.ReadAt(ctx, make([]byte, 1), 0)
		if err == nil {
			return Found{File: file, Path: candidate.path, Size: candidate.size, Directory: s.longest}, nil
		}
		if !Answered(err) && err != io.EOF { //nolint:errorlint // A wrapped EOF is a lost connection.
			return Found{}, err
		}
	}
	return Found{Directory: s.longest}, nil
}

func (s *search) over() bool { return s.largeEnough >= searchTries || time.Now().After(s.until) }

// visit passes over whatever the server refuses.
func (s *search) visit(ctx context.Context, dir object) error {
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
			s.longest, s.mostEntries = &File{s.client, dir.handle}, entries
		}
		for _, e := range listed.entries {
			if err := s.consider(ctx, dir, e); err != nil && !Answered(err) {
				return err
			}
		}
	}
	return nil
}

func (s *search) consider(ctx context.Context, parent object, e entry) error {
	descend := e.Directory && len(s.queue) < searchDirectories
	eligible := e.Regular && e.Size > 0 && e.mayRead()
	if filerule.Hidden(e.name) || !descend && !eligible || s.over() {
		return nil
	}
	found, err := s.client.dialect.lookup(ctx, parent.handle, e.name)
	if err != nil {
		return during("LOOKUP", err)
	}
	met := object{found, path.Join(parent.path, e.name), e.Size}
	if descend {
		s.queue = append(s.queue, met)
		return nil
	}
	s.files = append(s.files, met)
	if met.size >= s.wanted {
		s.largeEnough++
	}
	return nil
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
