package tracing

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// files is a directory that stands in for the kernel's control files.
type files struct {
	*testing.T
	dir string
}

func newFiles(t *testing.T, content map[string]string) files {
	f := files{t, t.TempDir()}
	for name, text := range content {
		f.put(name, text)
	}
	return f
}

func (f files) put(name, text string) {
	f.Helper()
	path := filepath.Join(f.dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o700))
	f.must(os.WriteFile(path, []byte(text), 0o600))
}

func (f files) want(content map[string]string) {
	f.Helper()
	for name, want := range content {
		if got, _ := os.ReadFile(filepath.Join(f.dir, name)); strings.TrimSpace(string(got)) != want {
			f.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func (f files) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f files) raise() (*Flags, error) { return raiseFlags(f.dir, filepath.Join(f.dir, "record")) }

func TestOnlyAddedFlagsAreCleared(t *testing.T) {
	f := newFiles(t, map[string]string{"rpc_debug": "0x0012\n", "nfs_debug": "0\n"})
	flags, err := f.raise()
	f.must(err)
	f.want(map[string]string{"rpc_debug": "467", "nfs_debug": "40"}) // 0x1d3 and 0x28
	if _, err := f.raise(); err == nil {
		t.Error("two runs hold the flags at once")
	}

	f.put("nfs_debug", "0x0029\n") // an admin adds vfs
	f.must(flags.Close())
	f.want(map[string]string{"rpc_debug": "18", "nfs_debug": "1", "record": ""})
}

func TestNextRunClearsTheFlagsOfAKilledOne(t *testing.T) {
	f := newFiles(t, map[string]string{"rpc_debug": "0x0002\n", "nfs_debug": "0x0000\n"})
	killed, err := f.raise()
	f.must(err)
	f.must(killed.record.Close())

	next, err := f.raise()
	f.must(err)
	f.must(next.Close())
	f.want(map[string]string{"rpc_debug": "2", "nfs_debug": "0", "record": ""})
}

func TestFailedRaiseLeavesNothing(t *testing.T) {
	for range 10 { // in either order of the two files
		f := newFiles(t, map[string]string{"rpc_debug": "0"})
		if _, err := f.raise(); err == nil || !strings.Contains(err.Error(), "CONFIG_SUNRPC_DEBUG") {
			t.Fatalf("got %v", err)
		}
		f.want(map[string]string{"rpc_debug": "0", "nfs_debug": "", "record": ""})
	}
}

func TestEventsThatExistAreEnabled(t *testing.T) {
	f := newFiles(t, map[string]string{
		"rpcrdma/svcrdma_accept_err/enable": "0",
		"rpcrdma/xprtrdma_post_send/enable": "0",
		"rpcrdma/xprtrdma_wc_send/enable":   "0", "rpcrdma/xprtrdma_wc_send/filter": "none",
		"rpcrdma/xprtrdma_wc_li/enable": "0", // it takes no filter
	})
	if enabled := enableEvents(t.Context(), f.dir); enabled != 2 {
		t.Errorf("%d events were enabled", enabled)
	}
	f.want(map[string]string{
		"rpcrdma/svcrdma_accept_err/enable": "1", "rpcrdma/xprtrdma_post_send/enable": "0", "rpcrdma/xprtrdma_wc_li/enable": "0",
		"rpcrdma/xprtrdma_wc_send/enable": "1", "rpcrdma/xprtrdma_wc_send/filter": "status != 0",
	})
	for _, events := range eventSets {
		for _, pattern := range events.patterns {
			_, err := filepath.Match(pattern, "")
			f.must(err)
		}
	}
}

func TestFollowGivesWhatCameUntilTheStop(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*pollInterval)
	defer cancel()
	source := bytes.NewBufferString("first ")
	got, err := io.ReadAll(Follow(ctx, source, func() { source.WriteString("last") }))
	if string(got) != "first last" || err != nil || ctx.Err() == nil {
		t.Errorf("got %q, %v, with the context at %v", got, err, ctx.Err())
	}
}

type flood struct{}

func (flood) Read(p []byte) (int, error) {
	time.Sleep(time.Millisecond)
	return len(p), nil
}

func TestFollowEndsInAFlood(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if n, err := io.Copy(io.Discard, Follow(ctx, flood{}, func() {})); n == 0 || err != nil {
		t.Errorf("got %d bytes, %v", n, err)
	}
}
