package rpctrace

import (
	"net/netip"
	"strconv"
	"strings"
)

// These helpers run on every line of a large trace, so they allocate nothing and ignore what follows
// the part that they want.

// cutWord skips blanks and returns the next word.
func cutWord(s string) (word, rest string) {
	start := 0
	for start < len(s) && s[start] == ' ' {
		start++
	}
	end := start
	for end < len(s) && s[end] != ' ' {
		end++
	}
	return s[start:end], s[min(end+1, len(s)):]
}

// after returns what follows the first mark in s, or "".
func after(s, mark string) string {
	_, rest, _ := strings.Cut(s, mark)
	return rest
}

// decimal reads the number that s starts with. It is 0 if there is none, or if it is absurdly long.
func decimal(s string) int {
	const mostDigits = 10
	s, negative := strings.CutPrefix(s, "-")
	n := 0
	for i := 0; i < len(s) && s[i]-'0' <= 9; i++ {
		if i == mostDigits {
			return 0
		}
		n = n*10 + int(s[i]-'0')
	}
	if negative {
		return -n
	}
	return n
}

// hex reads the number that s starts with, with or without 0x.
func hex(s string) uint64 {
	s = strings.TrimPrefix(s, "0x")
	var n uint64
	for i := range len(s) {
		switch c := s[i]; {
		case c-'0' <= 9:
			n = n<<4 | uint64(c-'0')
		case c|0x20-'a' <= 5:
			n = n<<4 | uint64(c|0x20-'a'+10)
		default:
			return n
		}
	}
	return n
}

func isNumber(word string) bool { return word != "" && word[0]-'0' <= 9 }

func magnitude(n int) int { return max(n, -n) }

// segment reads "LENGTH@ADDRESS:HANDLE" anywhere in s.
func segment(s string) (length int, handle uint64, ok bool) {
	before, address, ok := strings.Cut(s, "@0x")
	return decimal(before[strings.LastIndexByte(before, ' ')+1:]), hex(after(address, ":")), ok
}

// endpoint reads "192.0.2.1:20049", "[192.0.2.1]:20049", and IPv6 with or without brackets.
func endpoint(word string) netip.AddrPort {
	colon := strings.LastIndexByte(word, ':')
	if colon < 0 {
		return netip.AddrPort{}
	}
	host, _, _ := strings.Cut(strings.Trim(word[:colon], "[]"), "%")
	address, err := netip.ParseAddr(host)
	port, badPort := strconv.ParseUint(word[colon+1:], 10, 16)
	if err != nil || badPort != nil {
		return netip.AddrPort{}
	}
	return netip.AddrPortFrom(address.Unmap(), uint16(port))
}
