package readcheck

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	mimics = " With pNFS, a clustered server or a link aggregate, the mount may take another way than the own client did."
	// An NFSv4 mount shares the connection of any other of its version, whatever transport it asks for.
	remountOverTCP = "Until then unmount every mount of this server, and mount it again with proto=tcp " +
		"in place of proto=rdma and port=, and its other options"
)

var clientReadError = diagnosis.Check{
	Code: "rpc.client-read-error", Layer: diagnosis.RPC, Side: diagnosis.Client,
	Summary: "Reads fail inside this client's kernel, while the server delivers the same bytes well",
	Explanation: "This program's own NFS client fetched the same range from the same server, so the fabric, the server and its disk are sound. " +
		"The error arises in the client's NFS or RPC-over-RDMA code." + mimics,
	Fix: []string{"Update the client's kernel, and its vendor RDMA modules if it has any", remountOverTCP},
	Run: onVerification(func(v verified) {
		if c, found := v.charge(clientKernel, isError); found {
			v.reportClient(c, "Reading %s gives %s on this client, though the server delivers those bytes")
		}
	}),
}

var clientWrongBytes = diagnosis.Check{
	Code: "rpc.client-wrong-bytes", Layer: diagnosis.RPC, Side: diagnosis.Client,
	Summary: "This client's kernel returns wrong bytes, while the server delivers the right ones",
	Explanation: "This program's own NFS client fetched the same range intact, so the file is sound on the server. The bytes go wrong in the " +
		"client's NFS or RPC-over-RDMA code, or in its memory, and no error tells applications so." + mimics,
	Fix: []string{"Do not trust what this client has read from the mount", "Update the client's kernel", remountOverTCP},
	Run: onVerification(func(v verified) {
		if c, found := v.charge(clientKernel, isDamage); found {
			v.reportClient(c, "Reading %s gives %s on this client, though the server delivers the right bytes")
			return
		}
		c, found := v.charge(undecided, func(f facts.ReadFault) bool { return isDamage(f) && !f.Steady() })
		if sum := v.Checksum; !found && len(v.Faults) == 0 && sum.Mismatch() && sum.OverTCP == sum.Want {
			c, found = charge{what: "a wrong checksum", Finding: diagnosis.Finding{Evidence: v.checksumEvidence()}}, true
		}
		if found {
			c.Title = fmt.Sprintf("Reading %s gave %s, and the right bytes when it was read again", v.fileName(), c.what)
			c.Side, c.Confidence = diagnosis.UnknownSide, diagnosis.Possible
			c.Explanation = "The file is sound on the server, so the bytes went wrong on their way, and no error told so. " +
				"A race in either kernel's RDMA code, bad memory or a faulty adapter can do this."
			c.Fix = []string{
				"Repeat this on another client; if it happens there too, the fault is the server's:  nfsrdma-doctor verify " + diagnosis.Shell(v.subject()),
				"Look for memory, PCIe and IOMMU errors on both hosts:  dmesg --level=err,warn",
				remountOverTCP,
			}
			v.Report(c.Finding)
		}
	}),
}

// subject is the argument that repeats the verification.
func (v verified) subject() string {
	if v.Origin == facts.FileGiven || v.Origin == facts.FileFound || v.Origin == facts.FileCreated && v.Failed == nil {
		return v.File
	}
	return v.directory()
}

func (v verified) reportClient(c charge, title string) {
	c.Title = fmt.Sprintf(title, v.fileName(), c.what)
	c.Fix = []string{
		"Confirm it from a client with another kernel, where this should pass:  nfsrdma-doctor verify " + diagnosis.Shell(v.subject()),
		fmt.Sprintf("Update this client's kernel (%s), and its vendor RDMA modules if it has any", cmp.Or(v.Host.System.Kernel, "see uname -r")),
	}
	if v.overRDMA() {
		c.Fix = append(c.Fix, remountOverTCP)
	}
	if !c.sure {
		c.Side = diagnosis.UnknownSide
		c.Explanation = "The same range reads well over TCP, so the server's disk is sound. The own client could not try RDMA, so the fault is " +
			"in the RPC-over-RDMA code of either the client or the server. If another client fails too, it is the server's."
	}
	v.Report(c.Finding)
}

var serverWrongBytes = diagnosis.Check{
	Code: "rpc.server-wrong-bytes", Layer: diagnosis.RPC, Side: diagnosis.Server,
	Summary: "The server delivers a range well over TCP, and wrongly over RDMA",
	Explanation: "The mount and this program's own NFS client share no code, and both go wrong over RDMA only. That leaves the server's " +
		"RPC-over-RDMA code, or less often an adapter that damages what it moves.",
	Fix: []string{
		"Update the server's kernel, and its vendor RDMA modules if it has any",
		"Rule the adapters out. On the server, and then with `traffic run SERVER` here:  nfsrdma-doctor traffic serve",
		remountOverTCP,
	},
	Run: onVerification(func(v verified) {
		if c, found := v.charge(serverTransport, anyFault); found {
			c.Title = fmt.Sprintf("Over RDMA, but not over TCP, %s answers reads of %s with %s", v.server(), v.fileName(), c.what)
			v.Report(c.Finding)
		}
	}),
}
