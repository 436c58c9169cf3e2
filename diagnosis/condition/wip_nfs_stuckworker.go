package condition

var StuckWorker = declare(spec{
	Code: "nfs.stuck-worker", Confidence: certain, Side: eitherSide, Symptom: true,
	Summary: "A worker of this program still waits on the mount",
	Explanation: "The worker was killed, but the kernel holds it until the server answers. It does no harm " +
		"and ends by itself when the mount recovers. Until then no run puts more I/O on that mount.",
	Fix: steps{
		do("Repair the path to the server; the other findings say where it is broken"),
	},
	CausedBy: causes{NotResponding},
})
