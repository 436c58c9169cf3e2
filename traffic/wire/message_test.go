package wire

import (
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestAgreeTakesWhatBothCanDo(t *testing.T) {
	ours := Hello{Oldest: 1, Newest: 3, MaxSize: 100, Window: 16}
	got, err := ours.Agree(Hello{Oldest: 2, Newest: 5, MaxSize: 50, Window: 128})
	if want := (Hello{Oldest: 3, Newest: 3, MaxSize: 50, Window: 16}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestStepsAreBounded(t *testing.T) {
	sound := Step{Purpose: facts.ForBandwidth, Operation: facts.VerbRead, Size: 100, Duration: time.Second, Timeout: time.Minute}
	if err := sound.Validate(100); err != nil {
		t.Fatal(err)
	}
	for name, spoil := range map[string]func(*Step){
		"larger than the buffer": func(s *Step) { s.Size = 101 },
		"empty":                  func(s *Step) { s.Size = 0 },
		"endless":                func(s *Step) { s.Duration = 0 },
		"too long":               func(s *Step) { s.Duration = time.Hour },
		"without a deadline":     func(s *Step) { s.Timeout = 0 },
		"of an unknown verb":     func(s *Step) { s.Operation = "Atomic" },
		"of an unknown purpose":  func(s *Step) { s.Purpose = "" },
		"an echo of Reads":       func(s *Step) { s.Purpose = facts.ForLatency },
	} {
		step := sound
		if spoil(&step); step.Validate(100) == nil {
			t.Errorf("a step that is %s passed", name)
		}
	}
}
