package filerule

import (
	"testing"
	"time"
)

func TestWhichFilesMayBeRead(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	ago := func(d time.Duration) time.Time { return now.Add(-d) }
	const size, week = 8 << 20, 7 * 24 * time.Hour
	for name, c := range map[string]struct {
		change             func(*File)
		unasked, onRequest bool
	}{
		"read an hour ago":       {func(*File) {}, true, true},
		"last read two days ago": {func(f *File) { f.Accessed = ago(48 * time.Hour) }, false, true},
		"written since the read": {func(f *File) { f.Modified = ago(30 * time.Minute) }, false, true},
		"renamed since the read": {func(f *File) { f.Changed = ago(30 * time.Minute) }, false, true},
		"a log that is followed": {func(f *File) { f.Accessed, f.Modified = now, ago(time.Minute) }, false, true},
		"on tape":                {func(f *File) { f.Stored = 0 }, false, false},
		"on tape, with a stub":   {func(f *File) { f.Stored = 1 << 20 }, false, true},
		"small, with no blocks":  {func(f *File) { f.Size, f.Stored = 1, 0 }, false, true},
		"times are not told":     {func(f *File) { *f = File{Size: size, Stored: size} }, false, true},
	} {
		f := File{Size: size, Stored: size, Accessed: ago(time.Hour), Modified: ago(week), Changed: ago(week)}
		c.change(&f)
		if f.MayRead(now) != c.unasked || f.MayReadOnRequest() != c.onRequest {
			t.Errorf("%s: unasked %v, on request %v", name, f.MayRead(now), f.MayReadOnRequest())
		}
	}
}
