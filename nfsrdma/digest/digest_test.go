package digest

import (
	"slices"
	"strings"
	"testing"
)

// The digests of "abc", from RFC 1321 and FIPS 180.
const (
	md5ABC    = "900150983cd24fb0d6963f7d28e17f72"
	sha1ABC   = "a9993e364706816aba3e25717850c26c9cd0d89d"
	sha256ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	other     = "00000000000000000000000000000000"
)

// The digests of "abc" by b2sum and by openssl dgst, and the one of no input in BLAKE3's test vectors.
const (
	blake2bABC    = "ba80a53f981c4d0d6a2797b69f12f6e94c212f14685ac4b74b12bb6fdbffa2d17d87c5392aab792dc252d5de4533cc9518d38aa8dbf1925ab92386edd4009923"
	blake2b256ABC = "bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319"
	sha3ABC       = "3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532"
	sha512256ABC  = "53048e2681941ef99b2e29b76b4c7dabe4c2d0c634fc6d46e0e2f13107e7af23"
	blake2sABC    = "508c5e8c327c14e2e1a72ba34eeb452f37458b209ed63a294d999b4c86675982"
	blake3Empty   = "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"
)

func TestAnyAlgorithmOfTheLengthMatches(t *testing.T) {
	for _, c := range []struct{ algorithm, input, sum string }{
		{"md5", "abc", md5ABC}, {"sha1", "abc", sha1ABC}, {"sha256", "abc", strings.ToUpper(sha256ABC)},
		{"blake2b", "abc", blake2bABC}, {"blake2b-256", "abc", blake2b256ABC}, {"sha3-256", "abc", sha3ABC},
		{"sha512-256", "abc", sha512256ABC}, {"blake2s", "abc", blake2sABC}, {"blake3", "", blake3Empty},
	} {
		d, _ := Parse(c.sum)
		sums := NewSums(d.Algorithms)
		sums.Add([]byte(c.input))
		if got, _ := sums.Matching(d.Hex); got != c.algorithm {
			t.Errorf("the %s digest matches as %q", c.algorithm, got)
		}
	}
	for _, text := range []string{"", "abcd", md5ABC + "0", md5ABC + "zz", sha256ABC[:62]} {
		if _, ok := Parse(text); ok {
			t.Errorf("%q is taken", text)
		}
	}
}

func utf16LE(ascii string) string { return strings.Join(strings.Split(ascii, ""), "\x00") + "\x00" }

func TestOnlyLinesThatCouldBeEntriesCountAsUnread(t *testing.T) {
	list, err := ParseList([]byte("-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n# note\n" + md5ABC + "  a\n" +
		md5ABC[1:] + "  b\n-----BEGIN PGP SIGNATURE-----\niQIz\n-----END PGP SIGNATURE-----\n"))
	if err != nil || len(list.Entries) != 1 || !slices.Equal(list.Unread, []int{6}) {
		t.Errorf("got %+v, %v", list, err)
	}
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ list, file, want string }{
		{md5ABC + "\n", "/mnt/big", md5ABC},
		{md5ABC + "  -\n", "/mnt/big", md5ABC},
		{other + "  small\r\n" + sha256ABC + " *big\r\n", "/mnt/big", sha256ABC},
		{"SHA256 (my (big) file) = " + sha256ABC, "/mnt/my (big) file", sha256ABC},
		{`\` + md5ABC + `  a\nb\\c`, "/mnt/a\nb\\c", md5ABC},
		{md5ABC + "  /export/big", "/mnt/big", md5ABC},
		{other + "  ./a/big\n" + md5ABC + "  ./b/big\n" + other + "  big", "/mnt/b/big", md5ABC},
		{other + "  old/big\n" + md5ABC + "  big", "/mnt/big", md5ABC},
		{other + "  a/big\n" + md5ABC + "  b/big", "/mnt/big", "several entries"},
		{md5ABC + "  small", "/mnt/big", "no entry for big"},
		{"BLAKE2b-256 (big) = " + sha256ABC, "/mnt/big", sha256ABC},
		{"SM3 (big) = " + sha256ABC, "/mnt/big", "SM3"},
		{"SHA2-256(big)= " + sha256ABC + " \n", "/mnt/big", sha256ABC},
		{"SHA2-512/256(big)= " + sha512256ABC, "/mnt/big", sha512256ABC},
		{"MD5(stdin)= " + md5ABC, "/mnt/big", md5ABC},
		{"(stdin)= " + md5ABC, "/mnt/big", md5ABC},
		{"\ufeff" + md5ABC + "  big \t\r\n", "/mnt/big", md5ABC},
		{md5ABC + "  big \n", "/mnt/big ", md5ABC},
		{md5ABC + "\tbig\r" + other + "\tsmall\r", "/mnt/big", md5ABC},
		{other + "  small\x00" + md5ABC + "  big\x00", "/mnt/big", md5ABC},
		{"\xff\xfe" + utf16LE(md5ABC+"  big\r\n"), "/mnt/big", md5ABC},
		{utf16LE(md5ABC + "  big\r\n"), "/mnt/big", "UTF-16"},
		{strings.Repeat("x", 1<<20), "/mnt/big", "holds no MD5"},
	} {
		var d Digest
		list, err := ParseList([]byte(c.list))
		if err == nil {
			d, err = list.Find(c.file)
		}
		if d.Hex != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%.80q: got %q, %v; want %s", c.list, d.Hex, err, c.want)
		}
	}
}
