// Package ladder gives the rising sizes that every way of moving data climbs.
package ladder

import "slices"

// Sizes returns ascending sizes from 1 byte to limit. Above 512 bytes no step more than doubles
// until a size spans several of the largest packets, so that the first transfer to be lost is a
// small one. Each boundary (a packet, the inline limit, a page, rsize) adds itself and its two
// neighbours.
func Sizes(limit int, boundaries ...int) []int {
	const severalPackets = 16 << 10
	sizes := []int{1, limit}
	for size := 512; size < limit; size *= 2 {
		sizes = append(sizes, size)
		if size >= severalPackets {
			size *= 2
		}
	}
	for _, boundary := range boundaries {
		if boundary > 0 {
			sizes = append(sizes, boundary-1, boundary, boundary+1)
		}
	}
	sizes = slices.DeleteFunc(sizes, func(size int) bool { return size < 1 || size > limit })
	slices.Sort(sizes)
	return slices.Compact(sizes)
}
