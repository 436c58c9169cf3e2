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
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/input"
)

// The limits on what one archive may put on disk. A large host's sos archive needs a tenth of each.
const (
	maxFile    = 128 << 20
	maxStaged  = 1 << 30
	maxEntries = 500_000
)

var errTooMuch = fmt.Errorf("its system files take more than %d GiB or %d entries: unpack it, and give the folder", maxStaged>>30, maxEntries)

// stage is a private folder for the members that the observers read by name. Nothing is written
// outside it, and no link in it leads outside.
type stage struct {
	root  *os.Root
	links []link

	bytes, entries int64
}

// link has a target that leads from the root.
type link struct{ name, target string }

func newStage() (*stage, error) {
	dir, err := os.MkdirTemp("", "nfsrdma-doctor-")
	if err != nil {
		return nil, fmt.Errorf("no folder to unpack it in (set TMPDIR): %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return &stage{root: root}, nil
}

func (s *stage) remove() {
	s.root.Close()
	os.RemoveAll(s.root.Name())
}

// add passes over devices and pipes, and over a member whose name cannot be a file's.
func (s *stage) add(name string, header *tar.Header, content io.Reader) (err error) {
	if s.entries++; s.entries > maxEntries || s.bytes > maxStaged {
		return errTooMuch
	}
	switch header.Typeflag {
	case tar.TypeDir:
		err = s.root.MkdirAll(name, 0o700)
	case tar.TypeReg:
		err = s.addFile(name, content)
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
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk && !errors.Is(err, syscall.ENOSPC) && !errors.Is(err, syscall.EDQUOT) {
		return nil
	}
	return err
}

func (s *stage) addFile(name string, content io.Reader) error {
	if err := s.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := s.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	written, err := io.Copy(file, io.LimitReader(content, maxFile))
	s.bytes += written
	if errors.Is(err, input.ErrDamaged) || errors.Is(err, io.ErrUnexpectedEOF) {
		_ = s.root.Remove(name) // half a table would pass for a whole one
	}
	return errors.Join(err, file.Close())
}

// finish makes the links and returns the folder. They come last, so that nothing is written through
// one. Each climbs through real folders only and then descends, so it stays inside.
func (s *stage) finish() string {
	for _, l := range s.links {
		_ = s.root.MkdirAll(path.Dir(l.name), 0o700)
	}
	for _, l := range s.links {
		if target, err := filepath.Rel("/"+path.Dir(l.name), l.target); err == nil {
			_ = s.root.Symlink(target, l.name) // it fails where a folder of that name was needed
		}
	}
	s.links = nil
	return s.root.Name()
}
