package input

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
)

// The limits of one run, over all its inputs. docs/analyze.md states them.
const (
	maxUnpacked = 256 << 30
	// Beyond freeBytes a run may unpack maxRatio times what it has read. Real logs stay far below
	// that, so a small file that expands without end is refused in a moment.
	freeBytes = 256 << 20
	maxRatio  = 1000
	// MemberCost is what a member of an archive counts for, since even an empty one takes time.
	MemberCost = 4 << 10
	maxMembers = 5_000_000
)

// The limits of one packed file.
const (
	// maxNesting allows a compressed log in a compressed archive in another one.
	maxNesting = 5
	// maxWindow is the history that xz -9 and zstd --long need. Those of gzip and bzip2 are small and fixed.
	maxWindow = 128 << 20
	// The longest name is Linux's PATH_MAX. The deepest ones of sysfs have about 25 levels.
	maxNameLength = 4096
	maxNameDepth  = 64
)

// ErrOverBudget ends a run, where any other error ends only one file or archive.
var ErrOverBudget = errors.New("the inputs are too large for one run")

var (
	errExpansion = fmt.Errorf("%w: they unpack to more than %d MiB and over %d times their size; "+
		"unpack the files that matter, and give those", ErrOverBudget, freeBytes>>20, maxRatio)
	errUnpacked = fmt.Errorf("%w: they unpack to more than %d GiB", ErrOverBudget, maxUnpacked>>30)
	errMembers  = fmt.Errorf("%w: their archives have more than %d members", ErrOverBudget, maxMembers)

	errNesting = fmt.Errorf("it is packed more than %d levels deep", maxNesting)
	errWindow  = fmt.Errorf("it was compressed with a dictionary above the limit of %d MiB: "+
		"unpack it, and give the result", maxWindow>>20)
	errName = fmt.Errorf("a member's name is past the limit of %d bytes or %d levels", maxNameLength, maxNameDepth)
)

// Budget counts what a run has read and unpacked.
type Budget struct {
	read              atomic.Int64
	unpacked, members int64
	// interrupted is the Err of the walk's context. One read from disk can unpack for minutes.
	interrupted func() error
}

// Spend counts bytes that the inputs expand to, and fails with [ErrOverBudget] past the limit.
// It also fails once the walk is interrupted.
func (b *Budget) Spend(bytes int64) error {
	b.unpacked += bytes
	switch {
	case b.unpacked > maxUnpacked:
		return errUnpacked
	case b.unpacked > freeBytes+maxRatio*b.read.Load():
		return errExpansion
	case b.interrupted != nil:
		return b.interrupted()
	}
	return nil
}

func (b *Budget) admitMember(name, linkTarget string) error {
	b.members++
	if b.members > maxMembers {
		return errMembers
	}
	if max(len(name), len(linkTarget)) > maxNameLength || strings.Count(name, "/") > maxNameDepth {
		return errName
	}
	return b.Spend(MemberCost)
}
