package live

import (
	"testing"
	"time"
)

func TestLogWindowIsBoundedInTimeAndSize(t *testing.T) {
	var tail logTail
	start := time.Now()
	for _, step := range []struct {
		after        time.Duration
		size, pieces int
		changed      bool
	}{
		{0, 10, 1, true},
		{time.Second, 0, 1, false},
		{30 * time.Second, 10, 2, true},
		{61 * time.Second, 0, 1, true},
		{62 * time.Second, logWindowSize, 1, true},
		{63 * time.Second, 10, 1, true},
	} {
		if changed := tail.slide(start.Add(step.after), make([]byte, step.size)); changed != step.changed || len(tail.pieces) != step.pieces {
			t.Errorf("%+v: changed %v, with %d pieces", step, changed, len(tail.pieces))
		}
	}
}
