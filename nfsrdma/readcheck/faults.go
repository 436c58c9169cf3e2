package readcheck

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	noNFS    = "No NFS is involved."
	otherWay = "With pNFS, a clustered server or a bond, the mount may take another way than the built-in client."
)

func (v verified) checkReadErrors() {
	if g := v.faultsOf(clientKernel, isError); g != nil {
		g.Title = fmt.Sprintf("Reading %s gives %s on this client, though the server delivers those bytes",
			v.fileName(), g.what)
		v.reportClientKernel(g, condition.ClientReadError, condition.ReadErrorInEitherKernel)
	}
	if g := v.faultsOf(undecided, isError); g != nil {
		g.Condition = condition.IOError
		g.Title = fmt.Sprintf("Reading %s gives %s", v.fileName(), g.what)
		if !g.example.Steady() {
			g.Title += ", but not each time"
		}
		v.report(g.Sighting)
	}
	if g := v.faultsOf(storage, isError); g != nil {
		v.reportStorageError(g)
	}
}

func (v verified) reportClientKernel(g *faultGroup, ifSure, ifUnsure *diagnosis.Condition) {
	g.Condition, g.Detail = ifSure, otherWay
	if !g.sure {
		g.Condition, g.Detail = ifUnsure, "The built-in client could not try RDMA."
	}
	v.report(g.Sighting)
}

func (v verified) reportStorageError(g *faultGroup) {
	g.Condition, g.Side = condition.ServerIOError, v.storageSide()
	g.Title = fmt.Sprintf("The server %s cannot read %s: %s", v.server(), v.fileName(), g.what)
	g.Detail = "The server itself answers with the error, so this client is not at fault."
	switch {
	case v.local():
		g.Title = fmt.Sprintf("This host's storage cannot read %s: %s", v.fileName(), g.what)
		g.Detail = noNFS
	case !g.sure:
		g.Detail += " It could not be asked over TCP, so its RPC-over-RDMA code may be the cause too."
	}
	if v.Origin != facts.FileScratch && !v.local() {
		const blockSize = 4096 // as in the advice's dd command
		offset := g.example.Offset + int64(max(g.example.SmallestSize-1, 0))
		g.Names = diagnosis.Names{"block": offset / blockSize}
	}
	v.report(g.Sighting)
}

func (v verified) checkWrongBytes() {
	if g := v.faultsOf(clientKernel, isDamage); g != nil {
		g.Title = fmt.Sprintf("Reading %s gives %s on this client, though the server delivers the right bytes",
			v.fileName(), g.what)
		v.reportClientKernel(g, condition.ClientWrongBytes, condition.WrongBytesInEitherKernel)
	} else if g := v.passingDamage(); g != nil {
		g.Condition = condition.WrongBytesAtTimes
		g.Title = fmt.Sprintf("Reading %s gave %s, and the right bytes when it was read again", v.fileName(), g.what)
		v.report(g.Sighting)
	}
	if g := cmp.Or(v.faultsOf(storage, isDamage), v.faultsOf(undecided, isSteadyDamage)); g != nil {
		v.reportCorruptFile(g)
	}
}

// passingDamage returns the wrong bytes that were right on another read, or nil.
func (v verified) passingDamage() *faultGroup {
	if sum := v.Checksum; len(v.Faults) == 0 && sum.Mismatch() && sum.OverTCP == sum.Want {
		return &faultGroup{what: "a wrong checksum", Sighting: diagnosis.Sighting{Evidence: v.checksumEvidence()}}
	}
	return v.faultsOf(undecided, isPassingDamage)
}

func (v verified) reportCorruptFile(g *faultGroup) {
	g.Title = fmt.Sprintf("%s has %s", capitalise(v.fileName()), g.what)
	g.Detail = "The server returns wrong bytes over TCP as well, so reading over RDMA is not at fault."
	switch {
	case v.local():
		g.Side, g.Detail = v.storageSide(), noNFS
	case !g.sure:
		g.Side = diagnosis.UnknownSide
		g.Detail = "The range could not be read over TCP, so the cause is open: it may also lie in reading."
	case v.Origin == facts.FileScratch || v.Origin == facts.FileCreated:
		g.Side, g.Confidence = diagnosis.UnknownSide, diagnosis.Possible
	}
	v.report(g.Sighting)
}

func (v verified) checkServerTransport() {
	if g := v.faultsOf(serverTransport, anyFault); g != nil {
		g.Title = fmt.Sprintf("Over RDMA, but not over TCP, %s answers reads of %s with %s",
			v.server(), v.fileName(), g.what)
		v.report(g.Sighting)
	}
}
