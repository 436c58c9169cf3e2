package hostcopy

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
)

// The limits on what one run may put on disk. A large host's sos archive needs about 100 MiB.
const (
	maxFile   = 128 << 20
	maxStaged = 8 << 30
)

var (
	errTooMuch = fmt.Errorf("%w: their system files take more than %d GiB; unpack them, and give the folders",
		input.ErrOverBudget, maxStaged>>30)
	errLargeFile = fmt.Errorf("it is larger than the limit of %d MiB for a system file in an archive", maxFile>>20)
)

// scratch is the run's private folder in $TMPDIR. It is made when the first stage is.
type scratch struct {
	// mutex guards dir, which an interrupted run removes from another goroutine.
	mutex sync.Mutex
	dir   string
	used  int64
}

func (s *scratch) newStage(budget *input.Budget) (*stage, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.dir == "" {
		dir, err := os.MkdirTemp("", "nfsrdma-doctor-")
		if err != nil {
			return nil, scratchError(err)
		}
		s.dir = dir
	}
	dir, err := os.MkdirTemp(s.dir, "")
	if err != nil {
		return nil, scratchError(err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, scratchError(err)
	}
	return &stage{root: root, scratch: s, budget: budget, folders: map[string]bool{".": true}}, nil
}

func scratchError(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("it cannot be unpacked in the temporary folder %s (set TMPDIR to another): %w", os.TempDir(), err)
}

func (s *scratch) remove() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.dir != "" {
		os.RemoveAll(s.dir)
	}
}

// stage is a folder for the members of one copy that the observers read by name. Nothing is written
// outside it, and no link in it leads outside.
type stage struct {
	root    *os.Root
	scratch *scratch
	budget  *input.Budget
	folders map[string]bool
	links   []link
}

// link has a target that leads from the root.
type link struct{ name, target string }

// add passes over devices and pipes, and over a member whose name cannot be a file's.
func (s *stage) add(name string, header *tar.Header, content io.Reader) error {
	s.scratch.used += input.MemberCost
	if s.scratch.used > maxStaged {
		return errTooMuch
	}
	err := s.addFolder(path.Dir(name))
	if err == nil {
		err = s.addMember(name, header, content)
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		return scratchError(err)
	}
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk && !errors.Is(err, input.ErrDamaged) {
		return nil
	}
	return err
}

func (s *stage) addMember(name string, header *tar.Header, content io.Reader) error {
	switch header.Typeflag {
	case tar.TypeDir:
		return s.addFolder(name)
	case tar.TypeReg, tar.TypeGNUSparse:
		if header.Size > maxFile {
			return errLargeFile
		}
		return s.addFile(name, content)
	case tar.TypeSymlink:
		from := path.Dir(name)
		if path.IsAbs(header.Linkname) {
			from = ""
		}
		s.links = append(s.links, link{name, path.Join("/", from, header.Linkname)})
	case tar.TypeLink:
		if _, target, _, found := splitMember(path.Clean("/" + header.Linkname)[1:]); found {
			s.links = append(s.links, link{name, "/" + target})
		}
	}
	return nil
}

// addFolder pays for each level, since one member's name can imply many.
func (s *stage) addFolder(name string) error {
	if s.folders[name] {
		return nil
	}
	for folder := name; !s.folders[folder]; folder = path.Dir(folder) {
		s.folders[folder] = true
		s.scratch.used += input.MemberCost
		if err := s.budget.Spend(input.MemberCost); err != nil {
			return err
		}
	}
	return s.root.MkdirAll(name, 0o700)
}

func (s *stage) addFile(name string, content io.Reader) error {
	file, err := s.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	written, err := io.Copy(file, content)
	s.scratch.used += written
	if err != nil {
		_ = s.root.Remove(name) // half a table would pass for a whole one
		file.Close()
		return err
	}
	return file.Close()
}

// finish makes the links and returns the folder. They come last, so that nothing is written through
// one. Each climbs through real folders only and then descends, so it stays inside.
func (s *stage) finish() string {
	defer s.root.Close()
	for _, l := range s.links {
		if target, err := filepath.Rel("/"+path.Dir(l.name), l.target); err == nil {
			_ = s.root.Symlink(target, l.name) // it fails where a folder of that name was needed
		}
	}
	return s.root.Name()
}
