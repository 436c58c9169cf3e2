package verify

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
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

// search looks at the first entries of a few directories, nearest first, for a large readable file.
func (e *engine) search(root, device string) (string, error) {
	e.begin("searching for a file to read", 0)
	var best candidate
	until := earlier(time.Now().Add(searchTime), e.clock.share(3))
	queue := []string{root}
	for i := 0; i < min(len(queue), searchDirectories) && best.size < largeEnough && !past(until); i++ {
		directory := queue[i]
		listed, err := call(e, facts.Operation{Call: facts.CallList, Path: directory}, func() (listing, error) {
			return list(directory, device, until)
		})
		if err != nil {
			return "", err
		}
		if listed.value.largest.size > best.size {
			best = listed.value.largest
		}
		queue = append(queue, listed.value.directories...)
	}
	return best.path, nil
}

func list(directory, device string, until time.Time) (found listing, err error) {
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
		if strings.HasPrefix(name, ".") { // snapshots, and other runs' scratch files
			continue
		}
		path := filepath.Join(directory, name)
		switch entry, err := statEntry(path); {
		case err != nil, entry.device != device, entry.mountsOnEntry:
		case entry.directory:
			found.directories = append(found.directories, path)
		case entry.regular && entry.size > found.largest.size && !hollow(entry) && unix.Access(path, unix.R_OK) == nil:
			found.largest = candidate{path, entry.size}
		}
	}
	return found, err
}

// hollow recognises a sparse file, which tests little, and one that a read would recall from tape.
func hollow(s status) bool { return s.size > pageSize && s.stored < s.size/16 }
