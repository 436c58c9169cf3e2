package observe

import (
	"os"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/kernel"
)

var containerMarkers = []string{
	".dockerenv", "run/.containerenv", "run/systemd/container", "run/secrets/kubernetes.io", ".singularity.d",
}

// hostProcesses is the first PID namespace, whose number is fixed (PROC_PID_INIT_INO).
const hostProcesses = "pid:[4026531836]"

// observeContainer says what separates the observer from the host.
func observeContainer(root hostfs.Dir, system *facts.System) {
	marked := slices.ContainsFunc(containerMarkers, root.Has)
	if !root.Live() {
		if marked {
			system.Container = &marked
		}
		return
	}
	processes, err := os.Readlink("/proc/self/ns/pid")
	system.Container = new(marked || os.Getenv("KUBERNETES_SERVICE_HOST") != "" ||
		err == nil && processes != hostProcesses)

	system.HostNetwork = hostfs.InHostNetwork()
	if system.HostNetwork != nil && !*system.HostNetwork {
		system.ExclusiveRDMA = kernel.ExclusiveRDMA()
	}
}
