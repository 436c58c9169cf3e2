// Package writelock lets one run at a time write to a server, and tells the next run what the last one left
// unfinished. Each write that hangs holds one of the server's few threads, so they must not add up.
package writelock

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// ErrBusy says that another run holds the lock.
var ErrBusy = errors.New("another run is writing")

// Record is what a run has under way. It is stored before each call, since the run may be killed during it.
type Record struct {
	// File is being written. Scratch says that it is to be removed.
	File    string
	Scratch bool
	// MountPoint and Export are empty for a local file system.
	MountPoint, Export string
	// DirectoryChanged is the change time of the file's directory before the file was created.
	DirectoryChanged time.Time

	// Open is the call that has not returned, and Sent its time.
	Open *facts.Operation
	Sent time.Time
	// Completed is how many calls of that kind the mount had completed when the run gave up waiting.
	Completed *uint64
}

// Lock is held until it is released or its process ends.
type Lock struct{ file *os.File }

// Directory returns this user's own directory for locks. It is in memory: it cannot hang, and a boot empties it.
func Directory() (string, error) {
	const forRoot = "/run/nfsrdma-doctor"
	if os.Geteuid() == 0 && makePrivate(forRoot) == nil {
		return forRoot, nil
	}
	directory := fmt.Sprintf("/dev/shm/nfsrdma-doctor-%d", os.Geteuid())
	return directory, makePrivate(directory)
}

// makePrivate refuses a directory in which somebody else could plant a record, as that names a file to remove.
func makePrivate(directory string) error {
	err := os.Mkdir(directory, 0o700)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Lstat(directory)
	if err != nil {
		return err
	}
	owner, known := info.Sys().(*syscall.Stat_t)
	if !known || !info.IsDir() || int(owner.Uid) != os.Geteuid() || info.Mode().Perm()&0o022 != 0 {
		return fmt.Errorf("%s is not this user's own directory", directory)
	}
	return nil
}

func lockPath(directory, server string) string { return filepath.Join(directory, "writes-"+server) }

// LastActive returns when a holder of the server's lock last stored a record, or the zero time.
func LastActive(directory, server string) time.Time {
	info, err := os.Stat(lockPath(directory, server))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Try takes the lock of a server, or returns ErrBusy.
func Try(directory, server string) (*Lock, error) {
	file, err := os.OpenFile(lockPath(directory, server), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if err == nil {
		return &Lock{file}, nil
	}
	file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, ErrBusy
	}
	return nil, err
}

// Path names the file that holds the record.
func (l *Lock) Path() string { return l.file.Name() }

// Load returns the record that was stored last, which is empty if there is none.
func (l *Lock) Load() Record {
	var record Record
	err := json.NewDecoder(io.NewSectionReader(l.file, 0, math.MaxInt64)).Decode(&record)
	if err != nil {
		return Record{}
	}
	return record
}

// Store replaces the record. It takes one write, so that a run that is killed leaves the old record or the new one.
func (l *Lock) Store(record Record) error {
	encoded, err := json.Marshal(record)
	if err != nil {
		return err
	}
	_, err = l.file.WriteAt(encoded, 0)
	if err != nil {
		return err
	}
	return l.file.Truncate(int64(len(encoded)))
}

// Release lets the next run in.
func (l *Lock) Release() { l.file.Close() }
