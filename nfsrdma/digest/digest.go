// Package digest reads the checksums that users know their files by.
package digest

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/zeebo/blake3"
	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/blake2s"
)

// Algorithm is a way to make a digest.
type Algorithm struct {
	Name string
	// Command prints a file's digest.
	Command string
	New     func() hash.Hash

	size int
	// tag is another name by which programs mark their output.
	tag string
}

// algorithms has the most common one of each size first.
var algorithms = withBLAKE2b([]Algorithm{
	{"md5", "md5sum", md5.New, md5.Size, ""},
	{"sha1", "sha1sum", sha1.New, sha1.Size, ""},
	{"sha224", "sha224sum", sha256.New224, 28, "sha2-224"},
	{"sha256", "sha256sum", sha256.New, 32, "sha2-256"},
	{"sha384", "sha384sum", sha512.New384, 48, "sha2-384"},
	{"sha512", "sha512sum", sha512.New, 64, "sha2-512"},
	{"blake2b", "b2sum", newBLAKE2b(64), 64, "blake2b-512"},
	{"blake3", "b3sum", func() hash.Hash { return blake3.New() }, 32, ""},
	{"blake2s", "openssl dgst -blake2s256", newBLAKE2s, 32, "blake2s-256"},
	{"sha512-224", "openssl dgst -sha512-224", sha512.New512_224, 28, "sha2-512/224"},
	{"sha512-256", "openssl dgst -sha512-256", sha512.New512_256, 32, "sha2-512/256"},
	{"sha3-224", "openssl dgst -sha3-224", func() hash.Hash { return sha3.New224() }, 28, ""},
	{"sha3-256", "openssl dgst -sha3-256", func() hash.Hash { return sha3.New256() }, 32, ""},
	{"sha3-384", "openssl dgst -sha3-384", func() hash.Hash { return sha3.New384() }, 48, ""},
	{"sha3-512", "openssl dgst -sha3-512", func() hash.Hash { return sha3.New512() }, 64, ""},
})

// withBLAKE2b adds "b2sum -l" at the other algorithms' sizes. At any other, a digest is more likely cut short.
func withBLAKE2b(list []Algorithm) []Algorithm {
	for _, size := range []int{16, 20, 28, 32, 48} {
		list = append(list, Algorithm{
			Name: fmt.Sprint("blake2b-", 8*size), Command: fmt.Sprint("b2sum -l ", 8*size),
			New: newBLAKE2b(size), size: size,
		})
	}
	return list
}

func newBLAKE2b(size int) func() hash.Hash {
	return func() hash.Hash {
		h, _ := blake2b.New(size, nil) // Only a bad size or key fails.
		return h
	}
}

func newBLAKE2s() hash.Hash {
	h, _ := blake2s.New256(nil) // Only a bad key fails.
	return h
}

// Command returns the command that prints a digest of the named algorithm.
func Command(name string) string {
	i := slices.IndexFunc(algorithms, func(a Algorithm) bool { return a.Name == name })
	if i < 0 {
		return "sha256sum"
	}
	return algorithms[i].Command
}

// Digest is a file's expected checksum.
type Digest struct {
	Hex string
	// Algorithms are those that may have made it, the most common first. They must not be changed.
	Algorithms []Algorithm
}

var bySize = func() map[int][]Algorithm {
	grouped := map[int][]Algorithm{}
	for _, a := range algorithms {
		grouped[a.size] = append(grouped[a.size], a)
	}
	return grouped
}()

// Parse reads a digest in hexadecimal. It may be of any algorithm of its length.
func Parse(text string) (Digest, bool) {
	sum, err := hex.DecodeString(text)
	d := Digest{Hex: strings.ToLower(text), Algorithms: bySize[len(sum)]}
	return d, err == nil && len(d.Algorithms) > 0
}

// Preferring puts the named algorithm first, if it may have made the digest.
func (d Digest) Preferring(name string) Digest {
	i := slices.IndexFunc(d.Algorithms, func(a Algorithm) bool { return a.Name == name })
	if i > 0 {
		d.Algorithms = slices.Concat(d.Algorithms[i:i+1], d.Algorithms[:i], d.Algorithms[i+1:])
	}
	return d
}

var punctuation = strings.NewReplacer("-", "", "/", "", "_", "")

// tagged narrows a digest to the algorithm that a tag such as "SHA2-256" names.
func (d Digest) tagged(tag string) (Digest, bool) {
	tag = punctuation.Replace(strings.ToLower(tag))
	for i, a := range d.Algorithms {
		if tag == punctuation.Replace(a.Name) || a.tag != "" && tag == punctuation.Replace(a.tag) {
			return Digest{Hex: d.Hex, Algorithms: d.Algorithms[i : i+1]}, true
		}
	}
	return Digest{}, false
}

// Sums hashes the same bytes with several algorithms.
type Sums map[string]hash.Hash

// NewSums starts a hash of each algorithm.
func NewSums(algorithms []Algorithm) Sums {
	sums := Sums{}
	for _, a := range algorithms {
		sums[a.Name] = a.New()
	}
	return sums
}

// Add hashes the next bytes.
func (s Sums) Add(data []byte) {
	for _, sum := range s {
		sum.Write(data)
	}
}

// Hex returns the digest of the named algorithm, which is empty if that is not among them.
func (s Sums) Hex(name string) string {
	if s[name] == nil {
		return ""
	}
	return hex.EncodeToString(s[name].Sum(nil))
}

// Matching names the algorithm that gave a digest.
func (s Sums) Matching(want string) (name string, found bool) {
	for name := range s {
		if s.Hex(name) == want {
			return name, true
		}
	}
	return "", false
}
