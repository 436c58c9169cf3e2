package mounts

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func unmountedCheck() diagnosis.Check {
	return diagnosis.Check{
		For: condition.NotMounted,
		Run: notMounted,
	}
}

func notMounted(p *diagnosis.Pass) {
	if p.Target == nil || p.Target.Unmounted == nil {
		return
	}
	r := p.Target.Unmounted
	at := diagnosis.Shell(r.MountPoint)
	command, retire := "mount -v "+at, "give it the option noauto in /etc/fstab"
	if r.Source.Name != fstab {
		command, retire = "systemctl start "+at, "disable its unit"
	}
	if r.OnDemand {
		p.CannotTell(r.MountPoint+" is mounted only on demand and is not mounted now, so nothing was read through it",
			"Mount it, and run this again:  "+command)
		return
	}
	p.Report(diagnosis.Sighting{
		Title:    fmt.Sprintf("%s is not mounted, though %s asks for it", r.MountPoint, r.Source.Name),
		Evidence: []facts.Source{r.Source},
		Fix: []string{
			"Mount it, and see what that says:  " + command,
			"If it is meant to stay unmounted, " + retire,
		},
	})
}
