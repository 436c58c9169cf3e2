package probe

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	// lookups shows a name that gives one address of a pool at a time, as those of scale-out servers do.
	lookups     = 3
	lookupLimit = 2 * time.Second
)

// lookUpName finds out whether a mount's server has moved. The kernel keeps the address that it was given.
func (p *prober) lookUpName(ctx context.Context) {
	mount, tcp := p.target.Mount, p.soFar().TCP.NFS
	if mount == nil || mount.Address != p.target.Address || tcp != nil && tcp.Arrived() {
		return
	}
	if _, err := netip.ParseAddr(strings.Trim(mount.Server, "[]")); err == nil || mount.Server == "" {
		return
	}
	lookup := lookUp(ctx, net.DefaultResolver.LookupNetIP, mount.Server, mount.Address.WithZone(""))
	p.record(ctx, func(r *facts.Probe) { r.Lookup = lookup })
}

type resolver func(ctx context.Context, network, name string) ([]netip.Addr, error)

func lookUp(ctx context.Context, resolve resolver, name string, held netip.Addr) *facts.NameLookup {
	ctx, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	network := "ip6"
	if held.Is4() {
		network = "ip4"
	}
	result := &facts.NameLookup{}
	for try := 0; try < lookups && !slices.Contains(result.Addresses, held); try++ {
		addresses, err := resolve(ctx, network, name)
		if err != nil {
			if try == 0 {
				result.Error = DescribeLookupError(ctx, err)
			}
			break
		}
		for _, address := range addresses {
			if address = address.Unmap().WithZone(""); !slices.Contains(result.Addresses, address) {
				result.Addresses, result.Rotates = append(result.Addresses, address), try > 0
			}
		}
	}
	return result
}

// DescribeLookupError words the failure of a lookup under ctx, without the name and the resolver's address.
func DescribeLookupError(ctx context.Context, err error) string {
	if ctx.Err() != nil {
		return "the name service did not answer in time"
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return dns.Err
	}
	return err.Error()
}
