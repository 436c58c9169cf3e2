package condition

var NotMounted = declare(spec{
	Code: "nfs.not-mounted", Confidence: certain, Side: client, Symptom: true,
	Summary: "A mount that fstab or a systemd unit asks for is not mounted",
	Explanation: "Its mount failed, or it was unmounted. Programs find an empty directory there, and what " +
		"they write goes to the local disk.",
	Fix: steps{
		do("Mount it, and see what that says", "{mount_command|mount -v} {mount}"),
		do("If it is meant to stay unmounted, {retire|give it the option noauto in /etc/fstab}"),
	},
	CausedBy: causes{MountFailed, NoMountHelper},
})
