package speedcheck

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// judgeCPU reports whether the client is starved.
func (a *assessment) judgeCPU(host *facts.Host) bool {
	cpu := host.Load.CPU
	if !starved(cpu) {
		return false
	}
	a.stages[0].say("%s", describeCPU(cpu))
	a.blame(a.stages[0], "less load on its processors", diagnosis.Sighting{
		Condition: condition.ClientCPU, Title: "This host is starved of CPU: " + describeCPU(cpu),
		Evidence: []facts.Source{quoteCPU(cpu)},
	})
	return true
}

// starved lets pass a job that keeps each processor busy, beside which a further thread still gets half of one.
func starved(cpu *facts.CPULoad) bool {
	return cpu != nil && cpu.Share > 0 && (cpu.Share < 0.3 || cpu.Share < 0.6 && cpu.Runnable >= 4*cpu.CPUs)
}

func describeCPU(cpu *facts.CPULoad) string {
	return fmt.Sprintf("%s compete for %s", units.Plural(cpu.Runnable, "thread"), units.Plural(cpu.CPUs, "processor"))
}

func quoteCPU(cpu *facts.CPULoad) facts.Source {
	return quote("timing", "a thread that asked for a whole processor got %.0f%% of one", 100*cpu.Share)
}
