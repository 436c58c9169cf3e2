package nfs_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfstest"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
)

const opRead, opSequence = 25, 53

// connect returns a client, and checks at the end of the test that it leaves nothing on the server.
func connect(t *testing.T, server *nfstest.Server, config nfs.Config) *nfs.Client {
	client := nfs.New(config)
	t.Cleanup(func() {
		// The test's context has ended by now, as it has after Ctrl-C.
		if err := client.Close(t.Context()); err != nil || server.State() != 0 {
			t.Errorf("Close: %v, and the server holds %d things", err, server.State())
		}
	})
	return client
}

func openBig(t *testing.T, version string, options nfstest.Options) (*nfs.Client, *nfs.File) {
	t.Helper()
	server := nfstest.Start(t, options)
	client := connect(t, server, server.Config(version))
	file, err := client.Open(t.Context(), "/./big")
	if err != nil {
		t.Fatal(err)
	}
	return client, file
}

func TestEveryVersionReads(t *testing.T) {
	for _, version := range nfs.Versions {
		t.Run(version, func(t *testing.T) {
			client, file := openBig(t, version, nfstest.Options{})
			if want := (nfs.Limits{Read: nfstest.MaxRead, Write: nfstest.MaxRead}); client.Limits() != want {
				t.Errorf("limits %+v, want %+v", client.Limits(), want)
			}
			got, err := file.Stat(t.Context())
			want := nfs.Attributes{Regular: true, Size: uint64(len(nfstest.Big)), FileID: 77, Change: 2000_000_000_006, Modified: time.Unix(1000, 5)}
			if version == "3" { // It sends every attribute.
				want.Stored, want.Changed, want.Accessed = want.Size, time.Unix(2000, 6), got.Accessed
			}
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("Stat: %v\n%s", err, diff)
			}
			for _, read := range []struct {
				offset, size int
				err          error
			}{{0, 1, nil}, {3, 4097, nil}, {1, 2*nfstest.MaxRead + 1, nil}, {len(nfstest.Big) - 5, 5, nil}, {len(nfstest.Big) - 5, 6, io.EOF}, {len(nfstest.Big), 1, io.EOF}} {
				p := make([]byte, read.size)
				n, err := file.ReadAt(t.Context(), p, int64(read.offset))
				if want := nfstest.Big[read.offset:min(read.offset+read.size, len(nfstest.Big))]; !errors.Is(err, read.err) || !bytes.Equal(p[:n], want) {
					t.Errorf("%d bytes at %d: got %d bytes and %v, want %d and %v", read.size, read.offset, n, err, len(want), read.err)
				}
			}
			if _, err := client.Open(t.Context(), "dir/none"); !errors.Is(err, nfs.ErrNoEntry) {
				t.Errorf("a missing file: %v", err)
			}
			if found, err := client.Search(t.Context(), 1<<20); err != nil || found.Path != "big" {
				t.Errorf("the search found %q, %v", found.Path, err)
			}
		})
	}
}

func TestVersionIsNegotiated(t *testing.T) {
	for want, off := range map[string][]string{"4.2": nil, "4.1": {"4.2"}, "4.0": {"4.2", "4.1"}, "3": {"4"}, "": {"3", "4"}} {
		server := nfstest.Start(t, nfstest.Options{Off: off})
		client := connect(t, server, server.Config(""))
		if err := client.Attach(t.Context()); client.Version() != want || nfs.NotOffered(err) != (want == "") {
			t.Errorf("without %v: version %q, %v; want %q", off, client.Version(), err, want)
		}
	}
}

func TestMissingExportIsNotHiddenByAVersionThatIsOff(t *testing.T) {
	server := nfstest.Start(t, nfstest.Options{Off: []string{"4.2", "3"}})
	config := server.Config("")
	config.Export = "/exprot"
	client := connect(t, server, config)
	if err := client.Attach(t.Context()); !errors.Is(err, nfs.ErrNoEntry) {
		t.Errorf("got %v", err)
	}
	exports, err := client.Exports(t.Context())
	if diff := cmp.Diff([]nfs.Export{{Path: "/export", Clients: []string{"192.0.2.0/24"}}}, exports); err != nil || diff != "" {
		t.Errorf("Exports: %v\n%s", err, diff)
	}
}

func TestKerberosOnlyExportIsUnmountedAgain(t *testing.T) {
	const krb5 = 390003
	server := nfstest.Start(t, nfstest.Options{Flavours: []uint32{krb5}})
	if err := connect(t, server, server.Config("3")).Attach(t.Context()); !errors.Is(err, nfs.ErrWrongSec) {
		t.Errorf("got %v", err)
	}
}

func TestPassingRefusalsAreWaitedOut(t *testing.T) {
	for name, refusal := range map[string]struct{ operation, status uint32 }{
		"busy READ": {opRead, 10008}, "busy SEQUENCE": {opSequence, 10008}, "expired session": {opSequence, 10052},
	} {
		var refuse atomic.Bool
		_, file := openBig(t, "4.1", nfstest.Options{Status: func(operation uint32) uint32 {
			if operation == refusal.operation && refuse.Swap(false) {
				return refusal.status
			}
			return 0
		}})
		refuse.Store(true)
		if _, err := file.ReadAt(t.Context(), make([]byte, 8), 0); err != nil || refuse.Load() {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestClientGoesOnAfterALostReply(t *testing.T) {
	_, file := openBig(t, "4.2", nfstest.Options{Tamper: func(_, reply []byte) []byte {
		if len(reply) > 2048 {
			return nil
		}
		return reply
	}})
	for _, size := range []int{4096, 1024, 4096} {
		if _, err := file.ReadAt(t.Context(), make([]byte, size), 0); (err == nil) != (size == 1024) || err == io.EOF { //nolint:errorlint // Only a bare EOF ends a file.
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

func TestSilenceEndsAtTheDeadline(t *testing.T) {
	server := nfstest.Start(t, nfstest.Options{Tamper: func(_, _ []byte) []byte {
		<-t.Context().Done()
		return nil
	}})
	client := connect(t, server, server.Config("3"))
	client.RPC.Timeout = 20 * time.Millisecond
	if err := client.Null(t.Context(), 0, false); !errors.Is(err, context.DeadlineExceeded) || client.RPC.Transport() != nil {
		t.Errorf("got %v, and the connection %v", err, client.RPC.Transport())
	}
}

func TestSessionIsRemovedOverTCPWhenItsTransportIsDead(t *testing.T) {
	server := nfstest.Start(t, nfstest.Options{})
	config, dead := server.Config("4.1"), false
	config.Dial = func(ctx context.Context) (rpc.Transport, error) {
		if dead {
			return nil, errors.New("the path is gone")
		}
		return rpc.DialTCP(ctx, server.Address, false, config.Timeout)
	}
	client := connect(t, server, config)
	if err := client.Attach(t.Context()); err != nil || server.State() == 0 {
		t.Fatalf("no session: %v", err)
	}
	dead = true
	client.RPC.Close()
}

func TestSizedCallsHaveTheirSize(t *testing.T) {
	var callSize, replySize atomic.Int64
	client, _ := openBig(t, "4.2", nfstest.Options{Tamper: func(call, reply []byte) []byte {
		callSize.Store(int64(len(call)))
		replySize.Store(int64(len(reply)))
		return reply
	}})
	for _, size := range []int{484, 2020, 4068, 8192} {
		if err := client.Null(t.Context(), size, false); err != nil || callSize.Load() != int64(size) {
			t.Errorf("NULL of %d bytes has %d: %v", size, callSize.Load(), err)
		}
		if err := client.Echo(t.Context(), size); err != nil || replySize.Load() != int64(size) {
			t.Errorf("Echo of %d bytes has %d: %v", size, replySize.Load(), err)
		}
	}
}

// FuzzReplies lets the fuzzer write all of one reply but its transaction id, at any point of a whole conversation.
func FuzzReplies(f *testing.F) {
	converse := func(t testing.TB, version uint8, tamper func(number int, reply []byte) []byte) {
		number := 0
		server := nfstest.Start(t, nfstest.Options{})
		config := server.Config(nfs.Versions[int(version)%len(nfs.Versions)])
		config.Mountd, config.Timeout = server.Address, time.Second
		config.Dial = func(context.Context) (rpc.Transport, error) {
			return direct(func(call []byte) []byte {
				number++
				return tamper(number, server.Answer(call))
			}), nil
		}
		client, ctx := nfs.New(config), t.Context()
		defer client.Close(ctx)
		if found, err := client.Search(ctx, 1<<20); err == nil && found.File != nil {
			file := found.File
			_, _ = file.Stat(ctx)
			if n, _ := file.ReadAt(ctx, make([]byte, 9), 1); n < 0 || n > 9 {
				t.Errorf("read %d of 9 bytes", n)
			}
		}
		if limit, err := client.EchoLimit(ctx); err == nil {
			_ = client.Echo(ctx, min(limit, 200))
		}
	}
	for version := range uint8(len(nfs.Versions)) {
		converse(f, version, func(number int, reply []byte) []byte {
			f.Add(version, uint8(number), reply[4:])
			return reply
		})
	}
	f.Fuzz(func(t *testing.T, version, victim uint8, body []byte) {
		converse(t, version, func(number int, reply []byte) []byte {
			if number == int(victim) {
				return append(reply[:4:4], body...)
			}
			return reply
		})
	})
}

// direct is a transport without a socket.
type direct func(call []byte) []byte

func (d direct) RoundTrip(_ context.Context, message []byte, _ rpc.Call) (rpc.Answer, error) {
	return rpc.Answer{Message: d(message)}, nil
}

func (direct) Close() error { return nil }
