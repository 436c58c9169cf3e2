//go:build linux && cgo

package verbs

import (
	"errors"
	"net/netip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/firewall"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
)

var errSoftRoCENamespace = errors.New("it works only in the host's network namespace")

// spareSoftRoCE refuses a connect that would harm the host. A request that Soft-RoCE cannot send fails the port's
// QP 1, and with it all later connects of the host. It routes every packet in the host's network namespace, and
// through the host's firewall.
func (c *Conn) spareSoftRoCE(remote netip.Addr) error {
	endpoint := c.Endpoint()
	if hostfs.Open("/").Sub("sys/class/infiniband", endpoint.Device).Text("node_desc") != "rxe" {
		return nil
	}
	action := "use Soft-RoCE's " + endpoint.Device
	if inHost := hostfs.InHostNetwork(); inHost != nil && !*inHost {
		return c.failed(stepError(facts.StageOpen, action, errSoftRoCENamespace))
	}
	local, _ := netip.ParseAddr(endpoint.Address) // Without it no rule is found to match.
	if danger := firewall.DangerNow(local, remote); danger != nil {
		refusal := stepError(facts.StageOpen, action, danger)
		refusal.OwnFirewall = true
		return c.failed(refusal)
	}
	return nil
}
