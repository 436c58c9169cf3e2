//go:build linux && cgo

package umad

// #cgo LDFLAGS: -ldl
// #include "abi.h"
import "C"

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

var load = sync.OnceValue(func() error {
	runtime.LockOSThread() // the text of dlerror belongs to the thread
	defer runtime.UnlockOSThread()
	if problem := C.nd_umad_load(); problem != nil {
		return &UnavailableError{
			"libibumad cannot be loaded: " + C.GoString(problem),
			"Install it:  apt install libibumad3 || dnf install libibumad",
		}
	}
	C.nd_umad_init() // a failure shows when a port is opened
	return nil
})

// Port is an open port of an adapter. It is not safe for concurrent use.
type Port struct {
	Local
	id     C.int
	agents map[byte]C.int
	sent   uint32
}

// Open opens a port. With no device or number it takes the first that is active. Its error is an [*UnavailableError].
func Open(device string, number int) (*Port, error) {
	if err := load(); err != nil {
		return nil, err
	}
	local, err := describe(device, number)
	if err != nil {
		return nil, err
	}
	// The library's own copy of a long name is cut short.
	local.Device = cmp.Or(device, local.Device)
	name := C.CString(local.Device)
	defer C.free(unsafe.Pointer(name))
	p := &Port{Local: local, agents: map[byte]C.int{}, id: C.nd_umad_open_port(name, C.int(local.Port))}
	if p.id < 0 {
		return nil, openError(local.Device, syscall.Errno(-p.id))
	}
	for _, class := range []byte{ClassDirectedRoute, ClassAdministration, ClassPerformance} {
		p.agents[class] = C.nd_umad_register(p.id, C.int(class), C.int(Version(class)), 0, nil)
		if p.agents[class] < 0 {
			p.Close()
			return nil, &UnavailableError{
				local.Device + " may send no management queries, as is usual for a virtual function",
				"Run path on the hypervisor",
			}
		}
	}
	return p, nil
}

func describe(device string, number int) (Local, error) {
	var name *C.char
	if device != "" {
		name = C.CString(device)
		defer C.free(unsafe.Pointer(name))
	}
	port := new(C.struct_nd_umad_port)
	absent := &UnavailableError{cmp.Or(device, "this host") + " has no InfiniBand port", "List the ports:  rdma link"}
	if number != 0 {
		absent.Reason += fmt.Sprint(" ", number)
	}
	if C.nd_umad_get_port(name, C.int(number), port) < 0 {
		return Local{}, absent
	}
	defer C.nd_umad_release_port(port)
	if layer := C.GoString(&port.link_layer[0]); layer != "InfiniBand" && layer != "IB" {
		return Local{}, absent
	}
	local := Local{
		Device: C.GoString(&port.device[0]), Port: int(port.number),
		ManagerLID: int(port.manager_lid), ManagerSL: int(port.manager_sl),
	}
	binary.NativeEndian.PutUint64(local.GID[:8], uint64(port.gid_prefix))
	binary.NativeEndian.PutUint64(local.GID[8:], uint64(port.guid))
	return local, nil
}

func openError(device string, errno syscall.Errno) error {
	switch {
	case errno == syscall.EOPNOTSUPP:
		return &UnavailableError{"the module ib_umad is not loaded", "Load it:  modprobe ib_umad"}
	case os.Geteuid() != 0:
		return &UnavailableError{"only root may query the switches", "Run it as root"}
	}
	return &UnavailableError{
		fmt.Sprintf("the management device of %s cannot be opened (%v)", device, errno),
		"See that it exists, and pass it into a container:  ls -l /dev/infiniband/umad*",
	}
}

// Close closes the port.
func (p *Port) Close() { C.nd_umad_close_port(p.id) }

// Exchange sends a request once, and returns its answer or [ErrSilent]. It sets the transaction's number.
func (p *Port) Exchange(request Request) (answer [Size]byte, err error) {
	const (
		permissiveLID = 0xFFFF
		generalQKey   = -0x7FFF0000 // 0x80010000
		// The kernel keeps the upper half of a transaction's number for itself.
		transactionAt = 12
	)
	buffer := C.calloc(1, C.nd_umad_size()+Size)
	defer C.free(buffer)
	mad := (*[Size]byte)(C.nd_umad_get_mad(buffer))
	*mad = request.MAD
	p.sent++
	binary.BigEndian.PutUint32(mad[transactionAt:], p.sent)
	class := mad[1]
	if class == ClassDirectedRoute {
		C.nd_umad_set_addr(buffer, permissiveLID, 0, 0, 0)
	} else {
		C.nd_umad_set_addr(buffer, C.int(request.LID), 1, C.int(request.SL), generalQKey)
	}
	if rc, err := C.nd_umad_send(p.id, p.agents[class], buffer, Size, milliseconds(request.Timeout), 0); rc < 0 {
		return answer, fmt.Errorf("%s cannot send a query: %w", p.Device, err)
	}

	// The kernel hands an unanswered request back at its timeout, so this deadline is only a safeguard.
	for deadline := time.Now().Add(2 * request.Timeout); time.Now().Before(deadline); {
		length := C.int(Size)
		rc, err := C.nd_umad_recv(p.id, buffer, &length, milliseconds(time.Until(deadline)))
		switch {
		case rc == -C.int(syscall.ETIMEDOUT), rc < 0 && errors.Is(err, syscall.EINTR):
		case rc < 0:
			return answer, fmt.Errorf("%s cannot receive an answer: %w", p.Device, syscall.Errno(-rc))
		case binary.BigEndian.Uint32(mad[transactionAt:]) != p.sent: // a late answer to an earlier request
		case C.nd_umad_status(buffer) != 0:
			return answer, ErrSilent
		default:
			return *mad, nil
		}
	}
	return answer, ErrSilent
}

// milliseconds is never 0, which means no timeout to the library.
func milliseconds(d time.Duration) C.int { return C.int(max(d.Milliseconds(), 1)) }
