// Package nfstest is a tiny NFS server on loopback TCP, for tests of the built-in client. It exports
// /export with the files "big" and "dir/small", and serves rpcbind, mountd and NFS on one port.
// No search may read the larger ".hidden", "on-tape", or the many files in "archive", which nobody has read for years.
package nfstest

import (
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// MaxRead is the server's largest READ.
const MaxRead = 64 << 10

// Big is the content of /export/big. No two of its blocks are alike.
var Big = func() (content []byte) {
	for i := uint32(0); len(content) < 3*MaxRead; i++ {
		content = binary.BigEndian.AppendUint32(content, i)
	}
	return append(content, "odd"...)
}()

// A file's handle is its path. Directories have no content.
var tree = func() map[string][]byte {
	larger := make([]byte, 2*len(Big))
	files := map[string][]byte{
		"/": nil, "/export": nil, "/export/big": Big, "/export/dir": nil, "/export/dir/small": []byte("hello"),
		"/export/.hidden": larger, "/export/on-tape": larger, "/export/archive": nil,
	}
	for i := range 200 {
		files["/export/archive/"+strconv.Itoa(i)] = larger
	}
	return files
}()

// Options make the server misbehave.
type Options struct {
	// Off lists the versions that are switched off.
	Off []string
	// Flavours are those that MNT names; the default is AUTH_SYS.
	Flavours []uint32
	// Identity ends the result of EXCHANGE_ID, from its flags on.
	Identity []byte
	// Status may return an error for an NFSv4 operation.
	Status func(operation uint32) uint32
	// Granted is the reply to each ACCESS, and RemoveStatus that to each REMOVE.
	Granted      nfs.Access
	RemoveStatus uint32
	// Tamper sees each call and its reply, and returns the reply to send. For nil the server hangs up.
	Tamper func(call, reply []byte) []byte
}

// Server ends with the test that started it.
type Server struct {
	Address netip.AddrPort

	options Options
	mutex   sync.Mutex
	// mounts, clients and sessions are the state that a client can leave behind.
	mounts   int
	clients  map[uint64]bool
	sessions map[string]uint32
	lastID   uint64
}

// Start starts a server.
func Start(t testing.TB, options Options) *Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	s := &Server{
		Address: netip.MustParseAddrPort(listener.Addr().String()), options: options,
		clients: map[uint64]bool{}, sessions: map[string]uint32{},
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serve(conn)
		}
	}()
	return s
}

// Config points a client at this server alone.
func (s *Server) Config(version string) nfs.Config {
	port := s.Address.Port()
	return nfs.Config{Server: s.Address.Addr(), TCPPort: port, BindPort: port, Version: version, Export: "/export", Timeout: 10 * time.Second}
}

// State counts the mounts, client ids and sessions that the server holds.
func (s *Server) State() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.mounts + len(s.clients) + len(s.sessions)
}

func (s *Server) serve(conn net.Conn) {
	defer conn.Close()
	for {
		var mark uint32
		if binary.Read(conn, binary.BigEndian, &mark) != nil {
			return
		}
		call := make([]byte, mark&^(1<<31))
		if _, err := io.ReadFull(conn, call); err != nil {
			return
		}
		reply := s.Answer(call)
		if s.options.Tamper != nil {
			if reply = s.options.Tamper(call, reply); reply == nil {
				return
			}
		}
		// Two fragments, so that every test has the client join them.
		half := len(reply) / 2
		record := append(xdr.Encoder{}.Count(half), reply[:half]...).Uint32(1<<31 | uint32(len(reply)-half))
		if _, err := conn.Write(append(record, reply[half:]...)); err != nil {
			return
		}
	}
}

// Answer runs one RPC call.
func (s *Server) Answer(call []byte) []byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	d := xdr.NewDecoder(call)
	xid := d.Uint32()
	d.Skip(2)
	program, version, procedure := d.Uint32(), d.Uint32(), d.Uint32()
	for range 2 {
		d.Skip(1)
		d.Opaque(400)
	}
	accepted := xdr.Encoder{}.Uint32(xid, 1, 0, 0, 0)
	if program == nfs.Program && s.isOff(strconv.Itoa(int(version))) {
		return accepted.Uint32(2, 7-version, 7-version)
	}
	e := accepted.Uint32(0)
	switch {
	case procedure == 0:
		return e
	case program == 100000:
		return e.Uint32(uint32(s.Address.Port()))
	case program == 100005:
		return s.mountd(e, procedure, d)
	case version == 3:
		return s.version3(e, procedure, d)
	}
	return s.compound(e, d)
}
