package ladder

import (
	"slices"
	"testing"
)

func TestSizes(t *testing.T) {
	for _, c := range []struct {
		limit            int
		boundaries, want []int
	}{
		{1 << 20, nil, []int{1, 512, 1024, 2048, 4096, 8192, 16384, 65536, 262144, 1048576}},
		{4096, []int{1024, 4096, 0}, []int{1, 512, 1023, 1024, 1025, 2048, 4095, 4096}},
		{100, nil, []int{1, 100}},
		{0, nil, nil},
	} {
		if got := Sizes(c.limit, c.boundaries...); !slices.Equal(got, c.want) {
			t.Errorf("Sizes(%d, %v) = %v, want %v", c.limit, c.boundaries, got, c.want)
		}
	}
}
