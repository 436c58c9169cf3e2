package hostfs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

const maxLinks = 40 // as in the kernel

// Resolve returns where a file of the tree at root really is. It follows links as if root were "/".
// guard, which may be nil, sees each path on the way before it is touched, and can end the walk.
func Resolve(root, name string, guard func(path string) error) (string, error) {
	return resolveFrom(root, "/", name, guard)
}

// resolveFrom starts at a directory that has no links in its path.
func resolveFrom(root, at, name string, guard func(path string) error) (string, error) {
	for rest, links := name, 0; rest != ""; {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		next := path.Join(at, step)
		if next == at {
			continue
		}
		if guard != nil {
			if err := guard(next); err != nil {
				return "", &fs.PathError{Op: "open", Path: name, Err: err}
			}
		}
		target, err := os.Readlink(filepath.Join(root, next))
		switch {
		case errors.Is(err, syscall.EINVAL): // not a link
			at = next
			continue
		case err != nil:
			return "", err
		case links == maxLinks:
			return "", &fs.PathError{Op: "open", Path: name, Err: syscall.ELOOP}
		case path.IsAbs(target):
			at = "/"
		}
		rest, links = target+"/"+rest, links+1
	}
	return filepath.Join(root, at), nil
}
