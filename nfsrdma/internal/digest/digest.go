// Package digest reads the checksums that users know their files by.
package digest

import (
	"bufio"
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"path"
	"slices"
	"strings"
)

// Digest is a file's expected checksum.
type Digest struct {
	// Algorithm is named as its program is, less the "sum".
	Algorithm string
	Hex       string
	New       func() hash.Hash
}

var bySize = map[int]Digest{
	md5.Size:       {Algorithm: "md5", New: md5.New},
	sha1.Size:      {Algorithm: "sha1", New: sha1.New},
	sha256.Size224: {Algorithm: "sha224", New: sha256.New224},
	sha256.Size:    {Algorithm: "sha256", New: sha256.New},
	sha512.Size384: {Algorithm: "sha384", New: sha512.New384},
	sha512.Size:    {Algorithm: "sha512", New: sha512.New},
}

// Parse reads a digest in hexadecimal, whose length gives its algorithm.
func Parse(text string) (Digest, bool) {
	sum, err := hex.DecodeString(text)
	d, known := bySize[len(sum)]
	d.Hex = strings.ToLower(text)
	return d, known && err == nil
}

// Find picks the digest of file from the output of md5sum, sha256sum and their kin, with or without
// --tag. Of the entries with the file's name, the one that shares most of its path wins.
func Find(list io.Reader, file string) (Digest, error) {
	var best []Digest
	bestScore, entries := 0, 0
	lines := bufio.NewScanner(list)
	for lines.Scan() {
		d, name, ok := parseLine(string(bytes.TrimRight(lines.Bytes(), "\r")))
		if !ok {
			continue
		}
		entries++
		switch score := likeness(name, file); {
		case score > bestScore:
			best, bestScore = []Digest{d}, score
		case score == bestScore && score > 0:
			best = append(best, d)
		}
	}
	switch err := lines.Err(); {
	case err != nil && !errors.Is(err, bufio.ErrTooLong):
		return Digest{}, err
	case entries == 0:
		return Digest{}, errors.New("it holds no MD5 or SHA digest")
	case len(best) == 0:
		return Digest{}, fmt.Errorf("it has no entry for %s; give the digest itself", path.Base(file))
	case slices.ContainsFunc(best, func(d Digest) bool { return d.Algorithm == best[0].Algorithm && d.Hex != best[0].Hex }):
		return Digest{}, fmt.Errorf("it has several entries for %s; give the digest itself", path.Base(file))
	}
	return best[0], nil
}

func parseLine(line string) (d Digest, name string, ok bool) {
	line, escaped := strings.CutPrefix(line, `\`)
	sum, name, _ := strings.Cut(line, " ")
	if d, ok = Parse(sum); ok {
		name = strings.TrimPrefix(strings.TrimPrefix(name, " "), "*")
	} else if cut := strings.LastIndex(name, ") = "); cut > 0 && name[0] == '(' {
		d, ok = Parse(name[cut+len(") = "):])
		name, ok = name[1:cut], ok && strings.EqualFold(sum, d.Algorithm)
	}
	if escaped {
		name = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r").Replace(name)
	}
	return d, name, ok
}

// likeness is 0 for the name of another file, and grows with the trailing elements that both paths share.
// An entry that is wholly a tail of file beats one from another directory.
func likeness(name, file string) int {
	if name == "" || name == "-" {
		return 1
	}
	listed, actual := strings.Split(strings.TrimPrefix(path.Clean(name), "/"), "/"), strings.Split(file, "/")
	shared := 0
	for shared < min(len(listed), len(actual)) && listed[len(listed)-1-shared] == actual[len(actual)-1-shared] {
		shared++
	}
	if shared == len(listed) {
		return 2*shared + 1
	}
	return 2 * shared
}
