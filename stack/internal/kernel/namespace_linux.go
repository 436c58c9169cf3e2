package kernel

import "github.com/vishvananda/netlink"

// ExclusiveRDMA is "rdma system show netns". It returns nil where the kernel does not tell.
func ExclusiveRDMA() *bool {
	mode, err := netlink.RdmaSystemGetNetnsMode()
	if err != nil {
		return nil
	}
	return new(mode == "exclusive")
}
