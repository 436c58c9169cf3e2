package redact

import (
	"encoding/hex"
	"fmt"
	"math"
	"net/netip"
	"strconv"
	"strings"
)

// The functions here replace an address as text spells it, in the same spelling. Each reports false
// for text that is none.

func (r *Redactor) spelledIP(s string) (string, bool) {
	if p, err := netip.ParsePrefix(s); err == nil {
		return rewriteAddress(r.address).prefix(p).String(), true
	}
	a, err := netip.ParseAddr(s)
	switch {
	case err != nil:
		return "", false
	case a.Is6() && strings.EqualFold(s, a.StringExpanded()):
		return r.address(a).StringExpanded(), true
	}
	return r.address(a).String(), true
}

// spelledIPv4 spares a firmware's version, which may look like an address.
func (r *Redactor) spelledIPv4(s string) (string, bool) {
	if r.public[s] {
		return s, true
	}
	if replaced, ok := r.spelledIP(s); ok {
		return replaced, true
	}
	if address, rest, cut := strings.Cut(s, "/"); cut { // as in 192.0.2.0/255.255.255.0
		replaced, ok := r.spelledIPv4(address)
		return replaced + "/" + r.Text(rest), ok
	}
	return "", false
}

// spelledWithColons takes a MAC address, a GUID, an IPoIB address, a GID or an IPv6 address.
func (r *Redactor) spelledWithColons(s string) (string, bool) {
	groups := strings.Split(s, ":")
	raw, notHex := hex.DecodeString(strings.Join(groups, ""))
	switch inBytes := len(raw) == len(groups); {
	case len(groups) == 16:
		return r.spelledPerftestGID(groups), true
	case notHex != nil || strings.Contains(s, "::") || strings.HasSuffix(s, ":"):
	case inBytes && len(raw) == 6 && strings.Trim(s, "fF:") == "":
		return s, true
	case inBytes && (len(raw) == 6 || len(raw) == 8), len(raw) == 8 && len(groups) == 4:
		r.scrambleIdentifier(raw)
		return respell(s, raw), true
	case inBytes && len(raw) == 20:
		copy(raw[4:], r.address(netip.AddrFrom16([16]byte(raw[4:]))).AsSlice())
		return respell(s, raw), true
	}
	if replaced, ok := r.spelledIP(s); ok {
		return replaced, true
	}
	// Fewer groups are a time or a PCI address.
	if len(groups) < 4 && !strings.Contains(s, "::") {
		return "", false
	}
	end := strings.LastIndexByte(s, ':') // a port may follow, or the colon of a sentence
	if replaced, ok := r.spelledWithColons(s[:end]); ok {
		return replaced + ":" + r.Text(s[end+1:]), true
	}
	return "", false
}

// spelledPerftestGID takes sixteen bytes in decimal. It hides whatever else has that many groups.
func (r *Redactor) spelledPerftestGID(groups []string) string {
	var raw [16]byte
	for i, group := range groups {
		value, err := strconv.ParseUint(group, 10, 8)
		if err != nil {
			return r.standIn("gid-", strings.Join(groups, ":"))
		}
		raw[i] = byte(value)
	}
	for i, value := range r.address(netip.AddrFrom16(raw)).As16() {
		groups[i] = fmt.Sprintf("%02d", value)
	}
	return strings.Join(groups, ":")
}

// spelledGUID takes 0x0002c90300a1b2c3, with or without its 0x or its leading zeros.
func (r *Redactor) spelledGUID(s string) (string, bool) {
	digits := strings.TrimPrefix(s, "0x")
	value, _ := strconv.ParseUint(digits, 16, 64)
	if value <= math.MaxUint32 || s[0] != '0' && strings.Trim(s, "0123456789") == "" {
		return s, true // a mask, or a count
	}
	return fmt.Sprintf("%s%0*x", s[:len(s)-len(digits)], len(digits), r.scramble(identifier, value)), true
}

// respell puts the bytes in place of the digits of s.
func respell(s string, raw []byte) string {
	digits := hex.EncodeToString(raw)
	return strings.Map(func(c rune) rune {
		if c != ':' {
			c, digits = rune(digits[0]), digits[1:]
		}
		return c
	}, s)
}
