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
	avoidRDMA     = onClient("Mount with proto=tcp until it is fixed")
	reportToNFS   = do("If a current kernel does it too, send the whole trace to linux-nfs@vger.kernel.org")
	reportToRDMA  = do("If it returns, send the whole trace to the driver's vendor or to linux-rdma@vger.kernel.org")
	watchSlabs    = do("See whether the kernel's memory keeps growing", "grep SUnreclaim /proc/meminfo")
)

// waysRound has a step for each operation that a trace can show. At most one fits.
var waysRound = steps{
	do("Unmount, or stop nfsd, before the driver is unloaded or restarted: it happened while the device was removed").
		If(during("device removal")),
	onClient("Try vers=4.0 or vers=3: it happened in a callback, which they do not send over RDMA").
		If(during("callback")),
	onClient("Try sec=sys, if the site allows that: it happened in the Kerberos code").If(during("kerberos")),
	onClient("Try vers=4.0 or vers=3: it happened in pNFS, which they lack").If(during("pnfs")),
	onClient("Try vers=4.1: it happened in an operation of NFSv4.2").If(during("version 4.2")),
	onClient("Try noacl, if no ACLs are needed: it happened in an ACL call").If(during("acl")),
	onClient("Have the program do without O_DIRECT: it happened in direct I/O").If(during("direct io")),
	onClient("Mount with hard in place of soft, and do not interrupt programs that wait for the mount: it happened " +
		"when a call was given up").If(during("abandoned call")),
	do("Move the clients that write to proto=tcp first: it happened while the server fetched the data of a WRITE").
		If(during("server write")),
	do("Look for what ended the connection: it happened while one was closed. If the mount was only idle, using " +
		"it once a minute keeps the connection open").If(during("disconnect")),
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
