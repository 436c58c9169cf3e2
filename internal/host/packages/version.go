package packages

import (
	"slices"
	"strconv"
	"strings"
)

// Older compares the numbers at the start of a version or a kernel's release. It is false for one that is unknown.
func Older(version string, than ...int) bool {
	var numbers []int
	version, _, _ = strings.Cut(version, "-")
	for part := range strings.SplitSeq(version, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			break
		}
		numbers = append(numbers, n)
	}
	return len(numbers) > 0 && slices.Compare(numbers, than) < 0
}
