package units

import (
	"testing"
	"time"
)

func TestParseSizeAgreesWithDD(t *testing.T) {
	for text, want := range map[string]int64{
		"4096": 4096, "4k": 4096, "1M": 1 << 20, "1MiB": 1 << 20, "1MB": 1e6, "1kB": 1000, "2 GiB": 2 << 30, "1.5G": 3 << 29,
	} {
		if got, err := ParseSize(text); got != want || err != nil {
			t.Errorf("ParseSize(%q) = %d, %v, want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "-1", "1,5G", "100Gb", "G", "99999999999T"} {
		if got, err := ParseSize(text); err == nil {
			t.Errorf("ParseSize(%q) = %d, want an error", text, got)
		}
	}
}

func TestWriting(t *testing.T) {
	for _, c := range [][2]string{
		{Exact(4097), "4,097 bytes"}, {Exact(65536), "64 KiB"}, {Exact(1 << 20), "1 MiB"}, {Exact(0), "0 bytes"},
		{Bytes(1), "1 byte"}, {BitRate(1e11), "100 Gb/s"}, {Duration(2700 * time.Microsecond), "2.7 ms"},
		{ByteRate(8.39e6), "8.4 MB/s"}, {ByteRate(8.34e6), "8.3 MB/s"}, {ByteRate(999.97e6), "1 GB/s"},
		{ByteRate(0), "0 B/s"}, {ByteRate(0.5), "0.5 B/s"}, {BitRate(24.99e9), "25 Gb/s"},
		{Duration(2790 * time.Microsecond), "2.8 ms"}, {Duration(999990 * time.Microsecond), "1 s"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
