package condition

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

var DataFrozen = declare(spec{
	Code: "data.frozen", Side: server,
	Summary: "The exported file system is frozen, or its disk has stalled",
	Explanation: "A snapshot or a backup that does not finish leaves a file system frozen, and a failing disk stalls " +
		"it. The transport is not at fault. On a server each waiting call holds a thread, and with none left NFS " +
		"hangs for all clients, over TCP too.",
	Fix: slices.Concat(
		whereStored(
			do("See who waits for what", "ps -eo stat,wchan:32,comm | grep ^D"),
			do("If it is frozen and no snapshot is under way, thaw it at its mount point",
				"fsfreeze --unfreeze {stored_mount|DIRECTORY}"),
			lookAtDisk,
			do("Look for a slow disk", "iostat -x 1 5"),
		),
		steps{
			do("If it takes writes again, let this host forget the waiting call", "rm {record}").If(known("record")),
		},
	),
})

var lookAtDisk = do("Look for disk and file system errors", "dmesg --level=err,warn | tail -50")

// whereStored puts steps on the server or, if the scene has the name "local", on the host that was judged.
func whereStored(all ...diagnosis.Step) steps {
	var placed steps
	for _, step := range all {
		remote := step.If(unknown("local"))
		remote.Host = server
		placed = append(placed, remote, step.If(known("local")))
	}
	return placed
}
