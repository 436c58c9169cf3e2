// Package firewall works out what the host's rules do with the packets of an NFS connection: those of nftables,
// which holds iptables-nft's too, and those of iptables-legacy. It sends nothing. A rule that it cannot follow
// may or may not match, so it says that a packet is dropped only if every way through the rules ends so.
package firewall
