package nfs

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

func TestDecodeSpace(t *testing.T) {
	hypers := func(values ...uint64) (e xdr.Encoder) {
		for _, value := range values {
			e = e.Uint64(value)
		}
		return e
	}
	want := facts.Space{Total: 900, Available: 30, Inodes: 80, FreeInodes: 7}
	// RFC 1813: tbytes, fbytes, abytes, tfiles, ffiles, afiles.
	if got := decodeSpace3(xdr.NewDecoder(xdr.Encoder{}.Bool(false).Fixed(hypers(900, 40, 30, 80, 7, 6)))); got != want {
		t.Errorf("NFSv3: got %+v", got)
	}
	// RFC 7530: files_free is attribute 22, files_total 23, space_avail 42 and space_total 44.
	all := xdr.Encoder{}.Uint32(2, 3<<22, 1<<10|1<<12).Opaque(hypers(7, 80, 30, 900))
	if got := decodeSpace4(xdr.NewDecoder(all)); got != want {
		t.Errorf("NFSv4: got %+v", got)
	}
	onlyTotals := xdr.Encoder{}.Uint32(2, 1<<23, 1<<12).Opaque(hypers(80, 900))
	if got := decodeSpace4(xdr.NewDecoder(onlyTotals)); got != (facts.Space{}) {
		t.Errorf("totals alone look like a full file system: %+v", got)
	}
}
