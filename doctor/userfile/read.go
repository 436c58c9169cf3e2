package userfile

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

type readRequest struct {
	Name    string
	Largest int64
}

var readFileJob = worker.Define("read-file", func(_ context.Context, r readRequest, publish func([]byte)) error {
	text, err := readBounded(r.Name, r.Largest)
	if err == nil {
		publish(text)
	}
	return err
})

// Read reads a file of up to 1 MiB that an argument names, which may lie on a dead mount.
func Read(ctx context.Context, name string) ([]byte, error) { return ReadUpTo(ctx, name, 1<<20) }

// ReadUpTo is Read with another limit.
func ReadUpTo(ctx context.Context, name string, largest int64) ([]byte, error) {
	if isInherited(name) {
		return readInherited(ctx, name, largest)
	}
	path, err := Absolute(name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	outcome := readFileJob.Run(ctx, readRequest{path, largest}, worker.Options[[]byte]{Grace: time.Millisecond})
	switch {
	case outcome.State != nil:
		return *outcome.State, nil
	case outcome.Err != nil && !outcome.Abandoned:
		return nil, outcome.Err
	}
	return nil, fmt.Errorf("%s could not be read in time; keep it on a local disk", name)
}

func isInherited(name string) bool {
	return name == "/dev/stdin" || strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/")
}

// readInherited reads a descriptor, which a worker would not have. It may be a pipe that never ends.
func readInherited(ctx context.Context, name string, largest int64) ([]byte, error) {
	var text []byte
	done := make(chan error, 1)
	go func() {
		defer crash.Guard()
		var err error
		text, err = readBounded(name, largest)
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return nil, fmt.Errorf("%s did not end in time", name)
	}
}

func readBounded(name string, largest int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, largest+1))
	if int64(len(text)) > largest {
		return nil, fmt.Errorf("%s is larger than %s", name, units.Exact(largest))
	}
	return text, err
}
