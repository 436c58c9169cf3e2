package tracing

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	flagsDir = "/proc/sys/sunrpc"
	// recordPath lasts until the next boot, as the flags do.
	recordPath = "/run/nfsrdma-doctor.rpcdebug"
)

// wantedFlags has the bits of linux/sunrpc/debug.h and linux/nfs_fs.h. The rest only add to the flood.
var wantedFlags = map[string]uint64{
	"rpc_debug": 0x1 | 0x2 | 0x40 | 0x80 | 0x100, // xprt, call, sched, trans, svcsock
	"nfs_debug": 0x8 | 0x20,                      // pagecache, xdr
}

// Flags are the global debug flags, which one run at a time may hold. They print to the kernel's log.
type Flags struct {
	dir string
	// record lists the bits that its holder has added. A record that nobody has locked is a leftover.
	record *os.File
}

// RaiseFlags adds ours to the flags that are set already.
func RaiseFlags() (*Flags, error) { return raiseFlags(flagsDir, recordPath) }

func raiseFlags(dir, record string) (*Flags, error) {
	f, err := claimFlags(dir, record, os.O_CREATE)
	if err != nil {
		return nil, err
	}
	if err := f.raise(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func claimFlags(dir, record string, create int) (*Flags, error) {
	file, err := os.OpenFile(record, os.O_RDWR|unix.O_NOFOLLOW|create, 0o600)
	if err != nil {
		return nil, err
	}
	// A file that has lost its name was removed by a holder who was just finishing.
	if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil || !isNamed(file, record) {
		file.Close()
		return nil, errors.New("another run is using them")
	}
	return &Flags{dir, file}, nil
}

func isNamed(file *os.File, name string) bool {
	open, _ := file.Stat()
	named, _ := os.Lstat(name)
	return os.SameFile(open, named)
}

func (f *Flags) raise() error {
	added := f.added()
	for name, wanted := range wantedFlags {
		present, err := f.read(name)
		if errors.Is(err, fs.ErrNotExist) {
			return errors.New("sunrpc is not loaded, or was built without CONFIG_SUNRPC_DEBUG")
		}
		if err != nil {
			return err
		}
		// The record comes first, so that no bit is ever set without one.
		added[name] |= wanted &^ present
		encoded, _ := json.Marshal(added)
		if _, err := f.record.WriteAt(encoded, 0); err != nil {
			return err
		}
		if err := f.write(name, present|wanted); err != nil {
			return err
		}
	}
	return nil
}

func (f *Flags) added() map[string]uint64 {
	added := map[string]uint64{}
	text := make([]byte, 256)
	n, _ := f.record.ReadAt(text, 0)
	_ = json.Unmarshal(text[:n], &added) // a new record is empty
	return added
}

// Close clears the bits that were added, so that what an admin set before or meanwhile stays.
func (f *Flags) Close() error {
	defer f.record.Close()
	added := f.added()
	var failures error
	for name := range wantedFlags {
		present, err := f.read(name)
		if err == nil && present&added[name] != 0 {
			err = f.write(name, present&^added[name])
		}
		if err != nil && added[name] != 0 && !errors.Is(err, fs.ErrNotExist) {
			failures = errors.Join(failures, err)
		}
	}
	if failures != nil {
		return fmt.Errorf("%w; clear the flags with rpcdebug -m rpc -c and rpcdebug -m nfs -c", failures)
	}
	return os.Remove(f.record.Name())
}

func (f *Flags) read(name string) (uint64, error) {
	text, err := os.ReadFile(filepath.Join(f.dir, name))
	if err != nil {
		return 0, err
	}
	return strconv.ParseUint(strings.TrimSpace(string(text)), 0, 32) // hexadecimal with 0x, and on old kernels decimal
}

// write uses decimal, which every kernel takes.
func (f *Flags) write(name string, value uint64) error {
	return set(f.dir, name, strconv.FormatUint(value, 10))
}
