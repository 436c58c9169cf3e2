//go:build linux && cgo

package verbs

// #include "shim.h"
import "C"

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Buffer is zeroed, registered memory outside the Go heap.
type Buffer struct {
	conn   *Conn
	memory []byte
	region C.struct_nd_region
}

// Register allocates a buffer. Beyond the memlock limit the error's errno is ENOMEM.
func (c *Conn) Register(size int, access Access) (*Buffer, error) {
	if c.link == nil {
		return nil, c.broken
	}
	action := fmt.Sprintf("register %d bytes", size)
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, c.failed(stepError(facts.StageRegister, action, err))
	}
	// After a fork, copy-on-write on kernels before 5.12 would part these pages from the device's.
	_ = unix.Madvise(memory, unix.MADV_DONTFORK)
	if access&RemoteWrite != 0 {
		access |= LocalWrite
	}
	var region C.struct_nd_region
	if rc := C.nd_register(c.link, unsafe.Pointer(&memory[0]), C.size_t(size), C.int(access), &region); rc != 0 { //nolint:gocritic // it sees the code that cgo generates
		_ = unix.Munmap(memory)
		return nil, c.check(facts.StageRegister, action, rc)
	}
	buffer := &Buffer{conn: c, memory: memory, region: region}
	c.buffers[buffer] = struct{}{}
	return buffer, nil
}

// Bytes is the memory. It is gone once the buffer or its connection is closed.
func (b *Buffer) Bytes() []byte { return b.memory }

// Addr is the address by which the peer names the first byte.
func (b *Buffer) Addr() uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(b.memory)))) }

// RKey is the key that gives the peer access.
func (b *Buffer) RKey() uint32 { return uint32(b.region.rkey) }

// Close deregisters and frees the memory. It may be called again, and after the connection was closed.
func (b *Buffer) Close() error {
	if b.memory == nil {
		return nil
	}
	delete(b.conn.buffers, b)
	err := b.conn.check(facts.StageRegister, "deregister memory", C.nd_deregister(b.region.handle))
	_ = unix.Munmap(b.memory) // pages that are still registered stay pinned, so this is safe either way
	b.memory = nil
	return err
}
