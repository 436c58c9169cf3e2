// Package userfile finds, reads and writes the files that the user names, any of which may lie on a dead
// mount. But for Locate, which belongs in a worker, its functions return whatever hangs.
package userfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// Absolute asks only the kernel for the working directory. os.Getwd would stat it, and hang if it
// lies on a dead mount. The path is not cleaned, since ".." may follow a link.
func Absolute(path string) (string, error) {
	if path == "" || filepath.IsAbs(path) {
		return path, nil
	}
	dir, err := syscall.Getwd()
	if err != nil {
		return "", fmt.Errorf("%s: the working directory is unknown: %w", path, err)
	}
	return dir + "/" + path, nil
}

// Locate follows the symbolic links in an absolute path, but stops looking at the file system where
// the path enters an NFS mount, which may be dead, or an automount point, which a look would mount.
// With mayBeNew the last name need not exist.
func Locate(root, path string, mayBeNew bool) (resolved string, at nfsrdma.Location, err error) {
	const mostLinks = 40 // the kernel's limit
	// Below a process's root, links and ".." mean what they mean to that process.
	top := "/"
	if pid := hosttree.ProcessOf(path); pid != 0 {
		top = hosttree.RootOf(pid)
	}
	resolved = top
	if at, err = nfsrdma.Locate(root, resolved); err != nil {
		return "", at, err
	}
	pending := strings.Split(strings.TrimPrefix(path, top), "/")
	for links := 0; len(pending) > 0; {
		next := filepath.Join(top, filepath.Join("/", strings.TrimPrefix(resolved, top), pending[0]))
		pending = pending[1:]
		if next == resolved {
			continue
		}
		if at, err = nfsrdma.Locate(root, next); err != nil {
			return "", at, err
		}
		if at.Mount != nil || at.FileSystem == "autofs" || at.Relative == "." || root != "/" {
			resolved = next
			continue
		}
		target, err := os.Readlink(next)
		switch {
		case errors.Is(err, syscall.EINVAL), errors.Is(err, fs.ErrNotExist) && mayBeNew && len(pending) == 0:
			resolved = next
			continue
		case err != nil:
			return "", at, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		case links == mostLinks:
			return "", at, fmt.Errorf("%s: %w", path, syscall.ELOOP)
		case filepath.IsAbs(target):
			resolved = top
		}
		links++
		pending = append(strings.Split(target, "/"), pending...)
	}
	at, err = nfsrdma.Locate(root, resolved)
	return resolved, at, err
}
