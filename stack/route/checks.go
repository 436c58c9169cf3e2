package route

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

// Checks returns the checks of walks.
func Checks() []diagnosis.Check {
	return []diagnosis.Check{infiniBand, listedLinks, unwalked}
}

// unwalked keeps a walk that was asked for, and not made to its end, from being ok.
var unwalked = diagnosis.Check{
	For: condition.NetworkRoutine, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		for i := range p.Host.Walks {
			switch w := &p.Host.Walks[i]; {
			case w.NotRun != "":
				p.CannotTell("The way to "+Destination(w)+" was not followed: "+w.NotRun, w.Advice)
			case !w.Finished:
				p.CannotTell("The time ran out on the way to "+Destination(w), "Run it again with a longer --timeout")
			}
		}
	},
}
