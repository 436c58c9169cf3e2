package nfs

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

func FuzzMountReplies(f *testing.F) {
	f.Add([]byte(xdr.Encoder{}.Text("handle").Uint32(2, 390003, 1)))
	f.Add([]byte(xdr.Encoder{}.Bool(true).Text("/export").Bool(true).Text("client").Uint32(0, 0)))
	f.Fuzz(func(t *testing.T, reply []byte) {
		if root, _ := new(Client).decodeMount(xdr.NewDecoder(reply)); len(root) > maxHandle3 {
			t.Errorf("a handle of %d bytes", len(root))
		}
		if exports, _ := decodeExports(xdr.NewDecoder(reply)); len(exports) > len(reply)/xdr.Unit {
			t.Errorf("%d exports in %d bytes", len(exports), len(reply))
		}
	})
}
