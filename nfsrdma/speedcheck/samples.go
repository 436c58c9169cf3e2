package speedcheck

import (
	"slices"
	"time"
)

// samples are times in ascending order. Noise only ever adds time, so the judgements rest on the lower ones.
type samples []time.Duration

// collect leaves out the times of 0, which were not measured.
func collect[T any](items []T, took func(T) time.Duration) samples {
	var s samples
	for _, item := range items {
		if d := took(item); d > 0 {
			s = append(s, d)
		}
	}
	slices.Sort(s)
	return s
}

func (s samples) least() time.Duration { return s.at(0) }

// low is the lower quartile.
func (s samples) low() time.Duration { return s.at(len(s) / 4) }

func (s samples) median() time.Duration { return s.at((len(s) - 1) / 2) }

// high is the upper quartile.
func (s samples) high() time.Duration { return s.at(len(s) * 3 / 4) }

func (s samples) at(i int) time.Duration {
	if len(s) == 0 {
		return 0
	}
	return s[i]
}
