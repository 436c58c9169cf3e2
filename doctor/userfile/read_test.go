package userfile

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestReadEndsWithItsContext(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	pipe, silentEnd, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	defer silentEnd.Close()
	for _, name := range []string{fifo, fmt.Sprint("/dev/fd/", pipe.Fd())} {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		if _, err := Read(ctx, name); err == nil || !strings.Contains(err.Error(), "in time") {
			t.Errorf("%s: got %v", name, err)
		}
		cancel()
	}
}
