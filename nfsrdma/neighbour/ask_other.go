//go:build !linux

package neighbour

import (
	"context"
	"net/netip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Ask returns nil, since only Linux has a path to ask on.
func Ask(context.Context, *facts.Path, netip.Addr, Audience) *facts.NextHop { return nil }
