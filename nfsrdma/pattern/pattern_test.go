package pattern

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
)

func content(p *Pattern, offset int64, length int) []byte {
	data := make([]byte, length)
	p.Fill(data, offset)
	return data
}

// Users keep such files: never regenerate the sample.
func TestVersion1AlwaysOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.pattern")
	if err != nil {
		t.Fatal(err)
	}
	p, err := Identify(int64(len(data)), Sample{0, data})
	if err != nil || p == nil || p.Size != int64(len(data)) {
		t.Fatalf("Identify = %v, %v", p != nil, err)
	}
	if damage := p.Examine(data, 0, len(data)); damage != nil {
		t.Errorf("damage in the sample: %+v", damage)
	}
}

// The digest comes from a separate implementation of the format as docs/verify.md specifies it.
func TestVersion1FarIntoAFile(t *testing.T) {
	got := fmt.Sprintf("%x", sha256.Sum256(content(derive(0xfedcba9876543210, 1<<50), 0xabcdef012200, 1<<20)))
	if want := "c8f5784672624d3407d9cf50971162ebc859cac42dcdec1a11c722d62fe58f27"; got != want {
		t.Errorf("digest %s, want %s", got, want)
	}
}

func TestAnyPartIsAPartOfTheWhole(t *testing.T) {
	p, random := New(0), rand.New(rand.NewPCG(1, 1))
	whole := content(p, 0, 8*SectorSize)
	if bytes.IndexByte(whole, 0) >= 0 || bytes.IndexByte(whole, Poison) >= 0 {
		t.Error("the pattern holds a zero or the poison")
	}
	for range 2000 {
		start := random.IntN(len(whole))
		length := 1 + random.IntN(len(whole)-start)
		part := content(p, int64(start), length)
		if !bytes.Equal(part, whole[start:start+length]) || p.Matching(part, int64(start)) != length {
			t.Fatalf("%d bytes at %d differ from the whole", length, start)
		}
		wrong := random.IntN(length)
		part[wrong] ^= 1 << random.IntN(8)
		if got := p.Matching(part, int64(start)); got != wrong {
			t.Fatalf("%d bytes at %d: the first %d match, want %d", length, start, got, wrong)
		}
	}
}

func TestMatchingCrosses4GiB(t *testing.T) {
	p, offset := New(0), int64(1<<32-2*SectorSize)
	data := content(p, offset, 4*SectorSize)
	if got := p.Matching(data, offset); got != len(data) {
		t.Errorf("%d of %d bytes match", got, len(data))
	}
	copy(data[2*SectorSize:], content(p, 0, headerSize)) // as if the offset had wrapped
	if got, want := p.Matching(data, offset), 2*SectorSize+offsetAt+7; got != want {
		t.Errorf("%d bytes match, want %d", got, want)
	}
}

func TestIdentify(t *testing.T) {
	const size = 16 * SectorSize
	p, other := New(size), New(size)
	sound := content(p, 0, size)
	with := func(prefix []byte) []byte { return append(bytes.Clone(prefix), sound[len(prefix):]...) }
	for name, c := range map[string]struct {
		length int64
		data   []byte
		want   *Pattern
		err    error
	}{
		"sound":              {size, sound, p, nil},
		"start zeroed":       {size, with(make([]byte, 4096)), p, nil},
		"start stale":        {size, with(content(other, 0, 1024)), p, nil},
		"all shifted":        {size, sound[3:], p, nil},
		"truncated":          {1000, sound[:1000], p, nil},
		"inside an archive":  {size + 1024, append(make([]byte, 512), sound...), nil, nil},
		"another kind":       {size, bytes.Repeat([]byte("text "), 999), nil, nil},
		"one magic damaged":  {size, with([]byte(family + "3")), p, nil},
		"of a newer version": {size, bytes.ReplaceAll(sound, []byte(magic), []byte(family+"2")), nil, ErrNewerVersion},
	} {
		got, err := Identify(c.length, Sample{0, c.data})
		if !errors.Is(err, c.err) || (got == nil) != (c.want == nil) || got != nil && *got != *c.want {
			t.Errorf("%s: found a pattern: %v, error %v", name, got != nil, err)
		}
	}
}

func BenchmarkFill(b *testing.B) {
	p, buffer := New(0), make([]byte, 1<<20)
	b.SetBytes(int64(len(buffer)))
	for b.Loop() {
		p.Fill(buffer, 1<<30)
	}
}

func BenchmarkMatching(b *testing.B) {
	p := New(0)
	buffer := content(p, 1<<30, 1<<20)
	b.SetBytes(int64(len(buffer)))
	for b.Loop() {
		if p.Matching(buffer, 1<<30) != len(buffer) {
			b.Fatal("a mismatch")
		}
	}
}
