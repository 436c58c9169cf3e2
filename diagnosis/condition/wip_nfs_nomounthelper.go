package condition

var NoMountHelper = declare(spec{
	Code: "nfs.no-mount-helper", Severity: warning, Confidence: certain, Side: client,
	Summary: "mount.nfs is not installed",
	Explanation: "mount needs it to look up the server and agree on a version. Without it, it answers \"bad " +
		"option\" or \"wrong fs type\".",
	Fix: steps{
		do("On Debian and Ubuntu", "apt install nfs-common"),
		do("On RHEL and its relatives", "dnf install nfs-utils"),
	},
})
