package nfstext

import "github.com/nfsrdma-doctor/nfsrdma-doctor/facts"

// NoteChanges records in later how far its counters rose since earlier, a reading of the same mount.
func NoteChanges(earlier, later *facts.Mount) {
	if earlier.DeviceNumber != later.DeviceNumber {
		return
	}
	if earlier.Age != nil && later.Age != nil {
		if *later.Age < *earlier.Age {
			return // It was mounted anew.
		}
		later.ChangeSeconds = *later.Age - *earlier.Age
	}
	later.CounterChanges = later.Counters.Since(withZeros(earlier.Counters, later.Counters))
	if len(earlier.Transports) != len(later.Transports) {
		return
	}
	for i := range later.Transports {
		before, now := &earlier.Transports[i], &later.Transports[i]
		now.CounterChanges, now.EarlierState = now.Counters.Since(before.Counters), before.State
	}
}

// withZeros completes a reading with the operations that had not been used yet.
func withZeros(earlier, later facts.Counters) facts.Counters {
	if earlier == nil {
		return nil
	}
	complete := make(facts.Counters, len(later))
	for name := range later {
		complete[name] = earlier[name]
	}
	return complete
}
