package verify

import (
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/filerule"
)

const (
	// largeEnough spans several transfers of the largest rsize.
	largeEnough = 4 * maxTransfer

	searchTime        = 2 * time.Second
	searchDirectories = 64
	searchEntries     = 256
)

type candidate struct {
	path string
	size int64
}

type listing struct {
	largest     candidate
	directories []string
}

// search looks at the first entries of a few directories, nearest first, for a large file that may be read.
func (e *engine) search(root, device string) (string, error) {
	e.begin("searching for a file to read", 0)
	var best candidate
	until := earlier(time.Now().Add(searchTime), e.clock.share(3))
	queue := []string{root}
	for i := 0; i < min(len(queue), searchDirectories) && best.size < largeEnough && !past(until); i++ {
		directory := queue[i]
		listed, err := call(e, facts.Operation{Call: facts.CallList, Path: directory}, func() (listing, error) {
			return list(directory, device, until, e.mayRead)
		})
		if err != nil {
			return "", err
		}
		if directory == root && listed.is(syscall.EACCES, syscall.EPERM) {
			return "", e.mayNotRead(root)
		}
		if listed.value.largest.size > best.size {
			best = listed.value.largest
		}
		queue = append(queue, listed.value.directories...)
	}
	return best.path, nil
}

func list(directory, device string, until time.Time, mayRead func(status) bool) (found listing, err error) {
	opened, err := os.Open(directory)
	if err != nil {
		return found, err
	}
	defer opened.Close()
	names, err := opened.Readdirnames(searchEntries)
	for _, name := range names {
		if found.largest.size >= largeEnough || past(until) {
			break
		}
		if filerule.Hidden(name) {
			continue
		}
		path := filepath.Join(directory, name)
		switch entry, err := statEntry(path); {
		case err != nil, entry.device != device, entry.mountsOnEntry:
		case entry.directory:
			found.directories = append(found.directories, path)
		case entry.regular && entry.size > found.largest.size && mayRead(entry) && unix.Access(path, unix.R_OK) == nil:
			found.largest = candidate{path, entry.size}
		}
	}
	return found, err
}

// mayRead is less strict for a user who has asked for an existing file to be read.
func (e *engine) mayRead(s status) bool {
	file := filerule.File{
		Size: s.size, Stored: s.stored, Accessed: s.accessed, Modified: s.modified, Changed: s.changed,
	}
	if e.ReadOnly {
		return file.MayReadOnRequest()
	}
	return file.MayRead(time.Now())
}

// noFileFound says how far a run gets that may neither write nor read.
func (e *engine) noFileFound() string {
	if e.ReadOnly {
		return e.result.NoScratch + ", and a short search found no file to read; name one with --file"
	}
	return "no file was read: " + e.result.NoScratch + ", and a short search found no file that " +
		filerule.Description + "; name one with --file, or allow any with --read-only"
}
