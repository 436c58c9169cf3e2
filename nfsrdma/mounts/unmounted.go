package mounts

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func checkMounted(p *diagnosis.Pass) {
	if p.Target == nil || p.Target.Unmounted == nil {
		return
	}
	r := p.Target.Unmounted
	names := diagnosis.Names{"mount": r.MountPoint, "mount_command": []string{"mount", "-v"}}
	switch {
	case r.InMap:
		names["mount_command"] = "ls"
	case r.Source.Name != fstab:
		names["mount_command"], names["retire"] = []string{"systemctl", "start"}, "disable its unit"
	}
	if r.OnDemand {
		p.CannotTell(r.MountPoint+" is mounted only on demand and is not mounted now, so nothing was read through it",
			"Mount it, and run this again:  "+names.FillCommand("{mount_command} {mount}"))
		return
	}
	p.Report(diagnosis.Sighting{
		Title:    fmt.Sprintf("%s is not mounted, though %s asks for it", r.MountPoint, r.Source.Name),
		Evidence: []facts.Source{r.Source},
		Names:    names,
	})
}
