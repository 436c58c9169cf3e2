//go:build !linux

package firewall

import "github.com/nfsrdma-doctor/nfsrdma-doctor/facts"

// Test returns nothing, since only Linux has nftables.
func Test([]facts.FirewallTest) []facts.FirewallTest { return nil }
