package condition

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// The steps that the conditions of stack traces share. The names "kind", "side" and "operation" come from
// the trace's own marks.
var (
	rebootAfterCrash = do("Reboot, since the host is unreliable after a crash or a lockup").
				If(func(s diagnosis.Scene) bool { return !isUntitled(s) })
	findFirstLines = do("Analyze the trace with its first lines, which tell a crash (BUG, Oops) from a mere warning",
		"dmesg | grep -B 40 -A 40 'Call [Tt]race'").If(isUntitled)
	upgradeKernel = do("Upgrade to a newer kernel, or ask its vendor for a backport of the fix")
	updateDriver  = do("Update the kernel or the vendor's driver, and the adapter's firmware")
	avoidRDMA     = onClient("Until then mount with proto=tcp")
	reportToNFS   = do("If a current kernel does it too, send the whole trace to linux-nfs@vger.kernel.org")
	reportToRDMA  = do("If it returns, send the whole trace to the driver's vendor or to linux-rdma@vger.kernel.org")
	watchSlabs    = do("See whether the kernel's memory keeps growing", "grep SUnreclaim /proc/meminfo")
)

// waysRound has a step for each operation that a trace can show. At most one fits.
var waysRound = steps{
	do("It came while the device was removed. Unmount, or stop nfsd, before the driver is unloaded or restarted").
		If(during("device removal")),
	onClient("It came in an NFSv4.1 callback, which vers=4.0 and vers=3 do not send over RDMA").If(during("callback")),
	onClient("It came in the Kerberos code. Mount with sec=sys, if the site allows that").If(during("kerberos")),
	onClient("It came in pNFS, which vers=4.0 and vers=3 do without").If(during("pnfs")),
	onClient("It came in an operation of NFSv4.2, which vers=4.1 does without").If(during("version 4.2")),
	onClient("It came in an ACL call. Mount with noacl, if no ACLs are needed").If(during("acl")),
	onClient("It came in direct I/O. Have the program do without O_DIRECT").If(during("direct io")),
	onClient("It came when a call was given up. Mount with hard in place of soft, and do not interrupt programs " +
		"that wait for the mount").If(during("abandoned call")),
	onClient("It came while the server fetched the data of a WRITE. Move the clients that write to proto=tcp first").
		If(during("server write")),
	onClient("It came while a connection was closed. Look for what ended it; if the mount was only idle, using it "+
		"once a minute keeps it open", "stat -f {mount}").If(during("disconnect")),
}

func during(operation string) func(diagnosis.Scene) bool {
	return func(s diagnosis.Scene) bool { return s.Names.Get("operation") == operation }
}

func isUntitled(s diagnosis.Scene) bool { return s.Names.Get("kind") == "stack trace" }

// withWaysRound puts them between the steps that mend the bug and the last resorts.
func withWaysRound(first steps, last ...diagnosis.Step) steps {
	return slices.Concat(first, waysRound, last)
}

// kernelWarning is the form of a crash's condition for a trace after which the kernel went on.
func kernelWarning(update, report diagnosis.Step) spec {
	return spec{
		Explanation: "With a warning the kernel reports something that its authors did not expect, and goes on. " +
			"It matters if trouble began at the same time, or if it keeps coming.",
		Fix: steps{findFirstLines, do("If all works, nothing needs to be done now"), update, report},
	}
}

const leakExplanation = "The kernel found memory that was allocated here and never freed. Everything goes on " +
	"working, but each repeat of the operation loses a little more."
