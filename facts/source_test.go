package facts

import (
	"testing"
	"time"
)

func TestTimesWithoutAYear(t *testing.T) {
	const day = 24 * time.Hour
	for _, c := range []struct {
		later, earlier string
		want           time.Duration
	}{
		{"2000-01-01", "2000-12-31", day},
		{"2000-11-01", "2000-04-01", 214 * day},
		{"2024-03-06", "2000-03-05", day},
		{"2025-01-01", "2000-12-31", day},
		{"2000-01-01", "2024-12-31", day},
		{"2025-12-31", "2025-01-01", 364 * day},
	} {
		later, _ := time.Parse(time.DateOnly, c.later)
		earlier, _ := time.Parse(time.DateOnly, c.earlier)
		forth, _ := Moment{Wall: later}.Sub(Moment{Wall: earlier})
		back, _ := Moment{Wall: earlier}.Sub(Moment{Wall: later})
		if forth != c.want || back != -c.want {
			t.Errorf("%s - %s: got %v and back %v, want %v", c.later, c.earlier, forth, back, c.want)
		}
	}
}
