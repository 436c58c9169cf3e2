// Package tracing switches the kernel's tracing of NFS and RDMA on, and back off. What a killed run
// left behind is put right by the next. Every call can block on a kernel lock: make it in a worker.
package tracing

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

const (
	instancePrefix = "nfsrdma-doctor-"
	// bufferKiB is for each CPU. The default is 1,408, and the pipe is emptied many times a second.
	bufferKiB = "512"
)

// ErrNoTracefs says that the kernel has no tracefs, or that it is not mounted.
var ErrNoTracefs = errors.New("tracefs is not mounted")

// Instance is a trace buffer of our own, with its own events. Nobody else's tracing is touched.
type Instance struct {
	dir string
	// pipe is a bare descriptor, since an os.File would wait for the next event. While it is open the
	// kernel refuses to remove the instance, which tells a live instance from a leftover.
	pipe int
}

// StartInstance traces those of the events that this kernel has.
func StartInstance(ctx context.Context) (*Instance, error) {
	instances, err := instancesDir()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(instances, instancePrefix)
	if err != nil {
		return nil, err
	}
	pipe, err := unix.Open(filepath.Join(dir, "trace_pipe"), unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening trace_pipe: %w", err), unix.Rmdir(dir))
	}
	i := &Instance{dir, pipe}
	if err := configure(ctx, dir); err != nil {
		return nil, errors.Join(err, i.Close())
	}
	return i, nil
}

func instancesDir() (string, error) {
	for _, dir := range []string{"/sys/kernel/tracing/instances", "/sys/kernel/debug/tracing/instances"} {
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			return dir, err
		}
	}
	return "", ErrNoTracefs
}

func configure(ctx context.Context, dir string) error {
	// Off until all events are on, or the trace would begin with calls that seem never to end.
	if err := errors.Join(set(dir, "tracing_on", "0"), set(dir, "buffer_size_kb", bufferKiB)); err != nil {
		return err
	}
	// An instance inherits the global options. These decide the look of a line, and that a full buffer
	// drops its oldest. Old kernels lack some.
	options := []string{"context-info", "nolatency-format", "noraw", "nohex", "nobin", "nofields", "overwrite"}
	for _, option := range options {
		_ = set(dir, "trace_options", option)
	}
	enabled := enableEvents(ctx, filepath.Join(dir, "events"))
	if err := ctx.Err(); err != nil {
		return err
	}
	if enabled == 0 {
		return errors.New("this kernel has no tracepoints for NFS and RDMA; try --rpcdebug")
	}
	return set(dir, "tracing_on", "1")
}

// set writes a control file, and never creates one.
func set(dir, name, value string) error {
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(value + "\n")
	return errors.Join(err, file.Close())
}

// Read returns io.EOF when it has caught up. To follow the trace, read again later.
func (i *Instance) Read(p []byte) (int, error) {
	n, err := unix.Read(i.pipe, p)
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) || n == 0 {
		return 0, io.EOF
	}
	return max(n, 0), err
}

// Dir is where another process finds the instance, for [ReadRecent].
func (i *Instance) Dir() string { return i.dir }

// Pause ends the recording. What was recorded can still be read.
func (i *Instance) Pause() error { return set(i.dir, "tracing_on", "0") }

// Close removes the instance.
func (i *Instance) Close() error {
	_ = unix.Close(i.pipe)
	return i.Remove()
}

// Remove tries again after a Close that failed.
func (i *Instance) Remove() error {
	if err := unix.Rmdir(i.dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("removing %s: %w", i.dir, err)
	}
	return nil
}

// RemoveLeftovers undoes what runs that were killed had switched on, and leaves live runs alone.
// A user who may not do so could not start anything either, and hears of it then.
func RemoveLeftovers() {
	if instances, err := instancesDir(); err == nil {
		ours, _ := filepath.Glob(filepath.Join(instances, instancePrefix+"*"))
		for _, dir := range ours {
			_ = unix.Rmdir(dir)
		}
	}
	if flags, err := claimFlags(flagsDir, recordPath, 0); err == nil {
		_ = flags.Close()
	}
}
