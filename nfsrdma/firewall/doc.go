// Package firewall works out what the host's nftables rules, those of iptables-nft included, do with the packets
// of an RDMA connection. It sends nothing. A rule that it cannot follow may or may not match, so it says that
// a packet is dropped only if every way through the rules ends so.
package firewall
