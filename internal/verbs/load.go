//go:build linux && cgo

package verbs

// #cgo LDFLAGS: -ldl
// #include "shim.h"
import "C"

import (
	"sync"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Load loads the RDMA libraries, once. Its error is an [*UnavailableError].
func Load() error { return load() }

var load = sync.OnceValue(func() error {
	var problem [512]C.char
	if C.nd_load(&problem[0], C.size_t(len(problem))) != 0 {
		return &UnavailableError{
			"the RDMA libraries cannot be loaded: " + C.GoString(&problem[0]),
			"install them: apt install libibverbs1 librdmacm1 ibverbs-providers, or dnf install libibverbs librdmacm",
		}
	}
	return nil
})

// Devices lists the devices that user space can see, and tries to open each.
// On a kernel without ib_uverbs the error's errno is ENOSYS.
func Devices() ([]DeviceInfo, error) {
	if err := Load(); err != nil {
		return nil, stepError(facts.StageOpen, "use RDMA", err)
	}
	found := make([]C.struct_nd_device, 1024)
	var count C.int
	if rc := C.nd_devices(&found[0], C.int(len(found)), &count); rc != 0 {
		return nil, stepError(facts.StageOpen, "list the RDMA devices", syscall.Errno(rc))
	}
	devices := make([]DeviceInfo, count)
	for i := range devices {
		devices[i] = DeviceInfo{Name: C.GoString(&found[i].name[0]), OpenErrno: int(found[i].open_errno)}
	}
	return devices, nil
}
