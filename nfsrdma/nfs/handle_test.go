package nfs

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestAHandleShowsTheMaker(t *testing.T) {
	for text, want := range map[string]facts.Maker{
		"01000100 00000000":                   facts.LinuxNFSD, // fsid=0
		"01000700" + strings.Repeat("ab", 24): facts.LinuxNFSD, // an inode and a UUID
		"01000101 01000000 0c000000 5e3a11f0": facts.LinuxNFSD, // a directory below fsid=1
		"43000001 06 aabbccddeeff":            facts.Ganesha,
		"43000001 06 aabbccddeeff 00":         facts.Ganesha, // NFSv3's is padded
		"01000100 00000000 00000000":          "",
		"01000900 00000000":                   "",
		"43000001 20 aabbccddeeff":            "",
		"43":                                  "",
		"":                                    "",
	} {
		h, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
		if got := makerOfHandle(h); err != nil || got != want {
			t.Errorf("%s: %q and %v, want %q", text, got, err, want)
		}
	}
}
