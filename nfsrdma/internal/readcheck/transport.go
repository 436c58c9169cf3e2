package readcheck

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	mimics = " With pNFS, a clustered server or a link aggregate, the mount may take another way than the own client did."
	// An NFSv4 mount shares the connection of any other of its version, whatever transport it asks for.
	remountOverTCP = "Until then unmount every mount of this server, and mount it again with proto=tcp " +
		"in place of proto=rdma and port=, and its other options"
)

var clientReadError = diagnosis.Check{
	For: condition.ClientReadError,
	Run: onVerification(func(v verified) {
		if c, found := v.charge(clientKernel, isError); found {
			v.reportClient(c, "Reading %s gives %s on this client, though the server delivers those bytes")
		}
	}),
}

var clientWrongBytes = diagnosis.Check{
	For: condition.ClientWrongBytes,
	Run: onVerification(func(v verified) {
		if c, found := v.charge(clientKernel, isDamage); found {
			v.reportClient(c, "Reading %s gives %s on this client, though the server delivers the right bytes")
			return
		}
		c, found := v.charge(undecided, func(f facts.ReadFault) bool { return isDamage(f) && !f.Steady() })
		if sum := v.Checksum; !found && len(v.Faults) == 0 && sum.Mismatch() && sum.OverTCP == sum.Want {
			c, found = charge{what: "a wrong checksum", Sighting: diagnosis.Sighting{Evidence: v.checksumEvidence()}}, true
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
			v.Report(c.Sighting)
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
	v.Report(c.Sighting)
}

var serverWrongBytes = diagnosis.Check{
	For: condition.ServerWrongBytes,
	Run: onVerification(func(v verified) {
		if c, found := v.charge(serverTransport, anyFault); found {
			c.Title = fmt.Sprintf("Over RDMA, but not over TCP, %s answers reads of %s with %s", v.server(), v.fileName(), c.what)
			v.Report(c.Sighting)
		}
	}),
}
