//go:build linux && cgo

package verbs

import (
	"errors"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
)

var errSoftRoCENamespace = errors.New("it works only in the host's network namespace")

// spareSoftRoCE refuses a connect that would harm the host. Soft-RoCE routes every packet in the host's namespace.
// A request from another one cannot be sent, which fails the port's QP 1, and with it all later connects of the host.
func (c *Conn) spareSoftRoCE() error {
	if inHost := hostfs.InHostNetwork(); inHost == nil || *inHost {
		return nil
	}
	device := c.Endpoint().Device
	if hostfs.Open("/").Sub("sys/class/infiniband", device).Text("node_desc") != "rxe" {
		return nil
	}
	return c.failed(stepError(facts.StageOpen, "use Soft-RoCE's "+device, errSoftRoCENamespace))
}
