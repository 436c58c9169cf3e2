// Package atomicfile replaces a file so that a reader, or a crash, sees the old content or the new.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// ErrNotRegular keeps root from replacing /dev/null, or the link /dev/stdout, with a file.
var ErrNotRegular = errors.New("it exists and is not a regular file")

// Write gives the file this content and exactly this mode. It blocks where the file system does, so
// a path that the user chose belongs in a worker. Its errors leave the path to the caller.
func Write(path string, content []byte, mode fs.FileMode) error {
	if err := Check(path); err != nil {
		return err
	}
	// The default, $TMPDIR, would be tried with a rename into the directory first.
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithStaticPermissions(mode))
	if err != nil {
		return cause(err)
	}
	defer pending.Cleanup() //nolint:errcheck // the first error is the one to report
	if _, err := pending.Write(content); err != nil {
		return cause(err)
	}
	return cause(pending.CloseAtomicallyReplace())
}

// Check foresees the plain reasons for which Write would fail, and changes nothing.
func Check(path string) error {
	switch info, err := os.Lstat(path); {
	case err == nil && !info.Mode().IsRegular():
		return ErrNotRegular
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return cause(err)
	}
	return unix.Access(filepath.Dir(path), unix.W_OK|unix.X_OK)
}

// cause drops the name of the temporary file, which means nothing to the user.
func cause(err error) error {
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return errno
	}
	return err
}
