package server

import (
	"bufio"
	"context"
	"io"
	"net"
	"strings"
	"testing"
	"time"
)

const hello = `{"kind":"hello","hello":{"oldest":1,"newest":1,"max_size":1099511627776,"window":16}}` + "\n"

// serve returns the address of a new server, and a channel that is closed when it has stopped.
func serve(t *testing.T, idle time.Duration) (string, <-chan struct{}) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if err := (&Server{MaxSize: 4096, Idle: idle, Log: func(string) {}}).Serve(ctx, listener); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { cancel(); <-stopped })
	return listener.Addr().String(), stopped
}

func call(t *testing.T, address, text string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(30 * time.Second))
	_, _ = io.WriteString(conn, text) // the server may hang up first
	return conn
}

func wantAnswer(t *testing.T, conn net.Conn, want string) {
	t.Helper()
	if line, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(line, want) {
		t.Errorf("got %q (%v), want %q", line, err, want)
	}
}

func TestMalformedClientsAreTurnedAway(t *testing.T) {
	address, _ := serve(t, 0)
	for text, want := range map[string]string{
		"GET / HTTP/1.0\r\n":     "not the protocol",
		"null\n":                 "not the protocol",
		`{"kind":"step"}` + "\n": "it began with",
		`{"kind":"hello","hello":{"oldest":7,"newest":9,"max_size":1,"window":2}}` + "\n":  "no protocol version",
		`{"kind":"hello","hello":{"oldest":1,"newest":1,"max_size":-1,"window":2}}` + "\n": "too small",
		hello + `{"kind":"step"}` + "\n":    "no RDMA connection",
		hello + `{"kind":"connect"}` + "\n": "out of bounds",
		hello + `{"kind":"dance"}` + "\n":   "it asked for",
		strings.Repeat("x", 100_000):        "",
	} {
		if answer, _ := io.ReadAll(call(t, address, text)); !strings.Contains(string(answer), want) {
			t.Errorf("%.60q got %q, want %q", text, answer, want)
		}
	}
	wantAnswer(t, call(t, address, hello), `"max_size":4096`)
}

func TestClientsTakeTurns(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, 0)
	call(t, address, "") // one that says nothing holds nobody up
	first := call(t, address, hello)
	wantAnswer(t, first, `"hello"`)
	wantAnswer(t, call(t, address, hello), "busy")
	third := call(t, address, hello)
	first.Close()
	wantAnswer(t, third, `"hello"`)
}

func TestIdleTimeCountsFromTheLastClient(t *testing.T) {
	t.Parallel()
	address, stopped := serve(t, time.Second)
	client := call(t, address, hello)
	wantAnswer(t, client, `"hello"`)
	select {
	case <-stopped:
		t.Fatal("the server left a client")
	case <-time.After(1500 * time.Millisecond):
	}
	client.Close()
	select {
	case <-stopped:
	case <-time.After(30 * time.Second):
		t.Fatal("the idle server stayed")
	}
}
