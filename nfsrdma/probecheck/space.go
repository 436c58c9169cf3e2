package probecheck

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

var spaceChecks = []diagnosis.Check{exportFull}

// exportFull is a warning, as no write was seen to fail. Where one was tried, the verification knows better.
var exportFull = diagnosis.Check{
	For: condition.DataFull, Weight: diagnosis.Weight{Severity: diagnosis.Warning},
	Run: onProbe(func(p probed) {
		s, mount, v := p.Space, p.Target.Mount, p.Target.Verification
		if s == nil || mount == nil || v != nil && (v.Shortage != nil || v.BytesWritten > 0) {
			return
		}
		const leastRoom = 1 << 20
		noBytes, noInodes := s.Total > leastRoom && s.Available < leastRoom, s.Inodes > 0 && s.FreeInodes == 0
		isImage := s.Available == 0 && s.FreeInodes == 0 && s.Inodes > 0 // squashfs and ISO 9660 never have room
		if _, writable := mount.Options["rw"]; !writable || isImage || !noBytes && !noInodes {
			return
		}
		subject := "The file system of " + p.Target.Name
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("%s is full: %s of %s are free", subject, units.About(s.Available),
				units.About(s.Total)),
			Evidence: []facts.Source{line("the server reports %s available, and %s free inodes",
				units.Bytes(s.Available), units.Count(s.FreeInodes))},
			Severity: diagnosis.Warning,
		}
		if !noBytes {
			f.Condition, f.Title = condition.OutOfInodes, subject+" is full: it has no free inode"
		}
		p.Report(f)
	}),
}
