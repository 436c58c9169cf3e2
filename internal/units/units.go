// Package units reads and writes sizes, rates and times for people.
package units

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

var sizeSyntax = regexp.MustCompile(`^([0-9]+(?:\.[0-9]+)?) ?(?:([kKmMgGtT])(iB|B)?|B)?$`)

// ParseSize reads a size as dd does: 1M and 1MiB are 1,048,576 bytes, and 1MB is 1,000,000.
func ParseSize(text string) (int64, error) {
	parts := sizeSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return 0, fmt.Errorf("%q is not a size such as 4096, 64K or 1GiB", text)
	}
	number, prefix, suffix := parts[1], parts[2], parts[3]
	if prefix != "" && suffix == "" {
		suffix = "iB" // humanize would take a bare prefix for a power of ten
	}
	size, err := humanize.ParseBytes(number + prefix + suffix)
	if err != nil || size > math.MaxInt64 {
		return 0, fmt.Errorf("%q is too large", text)
	}
	return int64(size), nil
}

// Size is a command-line flag that holds a number of bytes.
type Size int64

// Set implements pflag.Value.
func (s *Size) Set(text string) error {
	size, err := ParseSize(text)
	*s = Size(size)
	return err
}

func (s *Size) String() string {
	if *s == 0 {
		return "0"
	}
	return strings.ReplaceAll(strings.TrimSuffix(Exact(*s), " bytes"), " ", "")
}

// Type implements pflag.Value.
func (*Size) Type() string { return "size" }

type integer interface {
	~int | ~int64 | ~uint32 | ~uint64
}

// Count writes a number in full: 4,194,304.
func Count[T integer](n T) string { return humanize.Comma(int64(n)) }

// Bytes writes a size in full: "2,048 bytes".
func Bytes[T integer](n T) string {
	return Plural(n, "byte")
}

// Plural writes "1 export" and "1,200 exports".
func Plural[T integer](n T, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Exact writes a size briefly where that loses nothing: "64 KiB", but "4,097 bytes".
func Exact[T integer](n T) string {
	size, unit := int64(n), ""
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if size == 0 || size%1024 != 0 {
			break
		}
		size, unit = size/1024, larger
	}
	if unit == "" {
		return Bytes(n)
	}
	return Count(size) + " " + unit
}

// About writes a rounded size: "8.0 MiB". It is no good for offsets and failing sizes.
func About[T integer](n T) string { return humanize.IBytes(uint64(max(n, 0))) }

// ByteRate writes bytes a second: "8.4 MB/s".
func ByteRate(bytesPerSecond float64) string { return withPrefix(bytesPerSecond, "B/s") }

// BitRate writes bits a second: "100 Gb/s".
func BitRate(bitsPerSecond float64) string { return withPrefix(bitsPerSecond, "b/s") }

// withPrefix rounds before it chooses the prefix, so that 999.97 MB/s is 1 GB/s.
func withPrefix(value float64, unit string) string {
	prefixes := []string{"", "k", "M", "G", "T", "P"}
	for roundToTenths(value) >= 1000 && len(prefixes) > 1 {
		value, prefixes = value/1000, prefixes[1:]
	}
	return Tenths(value) + " " + prefixes[0] + unit
}

// Tenths writes a number with at most one decimal: "2.7" and "3". Package humanize would cut off the others.
func Tenths(n float64) string { return strconv.FormatFloat(roundToTenths(n), 'f', -1, 64) }

func roundToTenths(n float64) float64 { return math.Round(10*n) / 10 }

// Duration writes a time with about three digits: "2.7 ms".
func Duration(d time.Duration) string {
	switch {
	case d.Round(time.Microsecond/10) < time.Millisecond:
		return Tenths(float64(d)/float64(time.Microsecond)) + " µs"
	case d.Round(time.Millisecond/10) < time.Second:
		return Tenths(float64(d)/float64(time.Millisecond)) + " ms"
	case d < 2*time.Minute:
		return Tenths(d.Seconds()) + " s"
	}
	return Length(d)
}

// Length writes how long something lasted: "45 s", "4 min 5 s", "3 h 20 min" or "12 days".
func Length(d time.Duration) string {
	seconds := int(d.Round(time.Second).Seconds())
	switch {
	case d < time.Second:
		return "under a second"
	case seconds < 120:
		return fmt.Sprintf("%d s", seconds)
	case seconds < 3600:
		return strings.TrimSuffix(fmt.Sprintf("%d min %d s", seconds/60, seconds%60), " 0 s")
	case d < 48*time.Hour:
		return strings.TrimSuffix(fmt.Sprintf("%d h %d min", seconds/3600, seconds/60%60), " 0 min")
	}
	return Plural(seconds/(24*3600), "day")
}

// Seconds converts a number of seconds.
func Seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
