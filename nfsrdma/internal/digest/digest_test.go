package digest

import (
	"fmt"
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

func TestParse(t *testing.T) {
	for _, text := range []string{md5ABC, sha1ABC, strings.ToUpper(sha256ABC)} {
		d, ok := Parse(text)
		if !ok {
			t.Fatalf("%s is refused", text)
		}
		sum := d.New()
		sum.Write([]byte("abc"))
		if got := fmt.Sprintf("%x", sum.Sum(nil)); got != d.Hex {
			t.Errorf("%s gives %s, want %s", d.Algorithm, got, d.Hex)
		}
	}
	for _, text := range []string{"", "abcd", md5ABC + "0", md5ABC + "zz"} {
		if _, ok := Parse(text); ok {
			t.Errorf("%q is taken", text)
		}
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
		{"BLAKE2b-256 (big) = " + sha256ABC, "/mnt/big", "no MD5 or SHA digest"},
		{strings.Repeat("x", 1<<20), "/mnt/big", "no MD5 or SHA digest"},
	} {
		d, err := Find(strings.NewReader(c.list), c.file)
		if d.Hex != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%.80q: got %q, %v; want %s", c.list, d.Hex, err, c.want)
		}
	}
}
