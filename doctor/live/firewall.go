package live

import (
	"context"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/firewall"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
)

// firewallLimit is for a host with so many rules that listing them takes seconds. It then goes without.
const firewallLimit = 2 * time.Second

// followFirewall gives each target's path what this host's own rules do with NFS on it.
func followFirewall(ctx context.Context, host *facts.Host) {
	var packets []facts.FirewallTest
	var paths []*facts.Path
	seen := map[*facts.Path][]int{}
	for _, target := range onEachRail(host.Targets) {
		for _, packet := range firewall.ClientPackets(host, target, int(builtinclient.Config(target).TCPPort)) {
			if path := target.Path; !slices.Contains(seen[path], packet.Port) {
				seen[path] = append(seen[path], packet.Port)
				packets, paths = append(packets, packet), append(paths, path)
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, firewallLimit)
	defer cancel()
	tests, _ := await(ctx, func() []facts.FirewallTest { return firewall.Test(packets) })
	for i, test := range tests {
		paths[i].Firewall = append(paths[i].Firewall, test)
	}
}
