package nfstext

import (
	"net/netip"
	"slices"
	"strings"
)

// mostAddresses is four times the connections that a mount can have.
const mostAddresses = 256

// AddressList reads a value of the vastnfs client's localports or remoteports, such as "A-B~C". It returns nil
// for one that names no addresses, as "dns" does, or more than any mount can use.
func AddressList(value string) []netip.Addr {
	var addresses []netip.Addr
	for span := range strings.SplitSeq(value, "~") {
		from, to, isRange := strings.Cut(span, "-")
		if !isRange {
			to = from
		}
		first, firstErr := netip.ParseAddr(strings.Trim(from, "[]"))
		last, lastErr := netip.ParseAddr(strings.Trim(to, "[]"))
		if firstErr != nil || lastErr != nil || first.Is4() != last.Is4() || last.Less(first) {
			return nil
		}
		for address := first; address.IsValid() && !last.Less(address); address = address.Next() {
			if !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
			if len(addresses) > mostAddresses {
				return nil
			}
		}
	}
	return addresses
}
