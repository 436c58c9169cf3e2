package keyword

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

var words = []string{"abab", "ababa", "RPC:", "b\nab", "aaaaaaaa", "a rather long keyword", "abab"}

func findSlowly(text []byte) []Match {
	var found []Match
	for at := range text {
		for i, word := range words {
			if bytes.HasPrefix(text[at:], []byte(word)) {
				found = append(found, Match{int32(at), int32(i)})
			}
		}
	}
	return found
}

func compare(t *testing.T, set *Set, text []byte) {
	t.Helper()
	got := set.Find(nil, text)
	slices.SortFunc(got, func(a, b Match) int { return int(cmp.Or(a.Start-b.Start, a.Index-b.Index)) })
	if want := findSlowly(text); !slices.Equal(got, want) {
		t.Fatalf("in %q: got %v, want %v", text, got, want)
	}
}

func TestFindsWhatAPlainSearchFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sets := []*Set{NewSet(words, nil), NewSet(words, []byte("a rather long key, ababa"))}
	pieces := append([]string{"a", "b", "\n", "\x00", "\xff", "......."}, words...)
	for range 2000 {
		var text []byte
		for range random.IntN(80) {
			text = append(text, pieces[random.IntN(len(pieces))]...)
		}
		compare(t, sets[random.IntN(len(sets))], text)
	}
}

func FuzzFind(f *testing.F) {
	set := NewSet(words, nil)
	f.Add(bytes.Repeat([]byte("xRPC:ababab"), 20))
	f.Fuzz(func(t *testing.T, text []byte) { compare(t, set, text) })
}
