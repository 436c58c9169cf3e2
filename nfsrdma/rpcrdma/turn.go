package rpcrdma

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"
)

// turns holds a channel with room for one token for each server. It serves this process's connects in order.
var turns sync.Map

// awaitTurns is awaitTurn for all addresses of one server. Everybody takes them in one order, so none waits in a
// circle.
func awaitTurns(ctx context.Context, addresses []netip.Addr) (release func(), err error) {
	var held []func()
	release = func() {
		for _, releaseOne := range slices.Backward(held) {
			releaseOne()
		}
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	for _, address := range slices.Compact(addresses) {
		releaseOne, err := awaitTurn(ctx, address)
		if err != nil {
			release()
			return nil, err
		}
		held = append(held, releaseOne)
	}
	return release, nil
}

// awaitTurn returns when no other connect from this program on this host is open to the server.
// NFS-Ganesha stops serving RDMA, for mounts too, when connects overlap and are then given up.
func awaitTurn(ctx context.Context, server netip.Addr) (release func(), err error) {
	server = server.Unmap()
	stored, _ := turns.LoadOrStore(server, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	unlock, err := lockAcrossProcesses(ctx, "@nfsrdma-doctor/connect/"+server.String())
	if err != nil {
		<-turn
		return nil, err
	}
	return func() {
		unlock()
		<-turn
	}, nil
}

// lockAcrossProcesses listens on an abstract socket, which needs no file and no privilege, and ends with its process.
// Any user can take the name, so a holder that outlasts every connect is passed over.
func lockAcrossProcesses(ctx context.Context, name string) (unlock func(), err error) {
	const retryPause = 10 * time.Millisecond
	if runtime.GOOS != "linux" {
		return func() {}, nil
	}
	giveUp := time.Now().Add(longestTurn)
	for ctx.Err() == nil {
		listener, err := net.Listen("unix", name)
		if err == nil {
			return func() { _ = listener.Close() }, nil
		}
		if !errors.Is(err, syscall.EADDRINUSE) || time.Now().After(giveUp) {
			return func() {}, nil
		}
		if awaitRelease(ctx, name, giveUp) {
			giveUp = time.Now().Add(longestTurn)
		}
		time.Sleep(retryPause)
	}
	return nil, ctx.Err()
}

// awaitRelease waits in the holder's backlog, which the kernel resets when the listener closes.
func awaitRelease(ctx context.Context, name string, giveUp time.Time) (released bool) {
	conn, err := net.Dial("unix", name)
	if err != nil {
		return false
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	_ = conn.SetReadDeadline(giveUp) // It fails only once ctx has closed the socket.
	_, err = conn.Read(make([]byte, 1))
	return errors.Is(err, syscall.ECONNRESET)
}
