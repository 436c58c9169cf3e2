//go:build linux

package verify

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"syscall"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestThreeWaysOfReadingNameTheCulprit(t *testing.T) {
	const at = 2 << 20
	eio, zeros := failing(at, 8192), zeroing(at, 4096)
	large := func(p []byte, _ int64) error {
		if len(p) > 700 {
			return syscall.EIO
		}
		return nil
	}
	unaligned := func(p []byte, offset int64) error {
		if offset%4 != 0 && len(p) > 100 {
			copy(p[3:], p)
		}
		return nil
	}
	denied := func([]byte, int64) error { return syscall.EACCES }
	likely, possible := diagnosis.Likely, diagnosis.Possible
	for name, c := range map[string]struct {
		data             func() []byte
		mount, tcp, rdma harm
		code             string
		confidence       diagnosis.Confidence
		words            string
	}{
		"bad disk":              {randomBytes, eio, eio, eio, "data.server-io-error", likely, "EIO for 8 KiB at offset 2,097,152"},
		"bad disk, no TCP":      {randomBytes, eio, denied, eio, "data.server-io-error", possible, "offset 2,097,152"},
		"server's RDMA fails":   {randomBytes, eio, nil, eio, "rpc.server-wrong-bytes", likely, "EIO"},
		"client fails":          {randomBytes, failing(0, fileSize), nil, nil, "rpc.client-read-error", likely, "EIO for every read"},
		"client fails by size":  {randomBytes, large, nil, nil, "rpc.client-read-error", likely, "reads of 701 bytes or more"},
		"no own RDMA":           {randomBytes, large, nil, denied, "rpc.client-read-error", possible, "701 bytes"},
		"no built-in client":    {randomBytes, eio, denied, denied, "nfs.io-error", possible, "offset 2,097,152"},
		"passing error":         {randomBytes, once(at, eio), nil, nil, "nfs.io-error", possible, "not each time"},
		"stored wrongly":        {patternBytes, zeros, zeros, zeros, "data.corrupt", likely, "zeros in place of 4 KiB at offset 2,097,152"},
		"written wrongly":       {nil, zeros, zeros, zeros, "data.corrupt", possible, "4 KiB at offset 2,097,152"},
		"server's RDMA garbles": {patternBytes, unaligned, nil, unaligned, "rpc.server-wrong-bytes", likely, "shifted 3 bytes"},
		"the same, any file":    {randomBytes, unaligned, nil, unaligned, "rpc.server-wrong-bytes", likely, "shifted 3 bytes"},
		"client garbles":        {patternBytes, zeros, nil, nil, "rpc.client-wrong-bytes", likely, "zeros"},
		"the same, every time":  {randomBytes, zeroing(8192, 4096), nil, nil, "rpc.client-wrong-bytes", likely, "offset 8,192"},
		"passing wrong bytes":   {patternBytes, once(at, zeros), nil, nil, "rpc.client-wrong-bytes", possible, "read again"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			if r.mount, r.tcp, r.rdma = c.mount, c.tcp, c.rdma; c.data != nil {
				r.give(c.data())
			}
			r.want(c.code, c.confidence, c.words)
		})
	}
}

func TestBadRangesAreExactAndSteppedOver(t *testing.T) {
	for _, ranges := range [][][2]int64{
		{{0, 4096}, {1<<20 - 512, 1024}},
		{{5000, 1}, {2 << 20, 300_000}},
		{{40_000, 1 << 20}, {fileSize - 100, 100}},
		{{fileSize - 2 - 1<<20, 4096}, {fileSize - 50_000, 50_000}},
	} {
		t.Run(fmt.Sprint(ranges), func(t *testing.T) {
			r := newRig(t)
			r.give(patternBytes())
			r.mount = both(failing(ranges[0][0], ranges[0][1]), failing(ranges[1][0], ranges[1][1]))
			r.tcp = r.mount
			v := r.want("data.server-io-error", diagnosis.Likely, "one more fault")
			var got [][2]int64
			for _, f := range v.Faults {
				got = append(got, [2]int64{f.Offset, f.Length})
			}
			slices.SortFunc(got, func(a, b [2]int64) int { return int(a[0] - b[0]) })
			if want := fileSize - ranges[0][1] - ranges[1][1]; !slices.Equal(got, ranges) || v.BytesRead != want {
				t.Errorf("bad ranges %v with %d bytes read, want %d", got, v.BytesRead, want)
			}
		})
	}
}

func TestDamageToAKeptFile(t *testing.T) {
	for name, c := range map[string]struct {
		damage func([]byte) []byte
		want   facts.Damage
	}{
		"across reads":    {func(b []byte) []byte { clear(b[100 : 2<<20+100]); return b }, facts.Damage{Kind: facts.Zeroed, Offset: 100, Length: 2 << 20}},
		"all but the end": {func(b []byte) []byte { clear(b[:3<<20-4096]); return b }, facts.Damage{Kind: facts.Zeroed, Length: 3<<20 - 4096}},
		"one bit":         {func(b []byte) []byte { b[7] ^= 8; return b }, facts.Damage{Kind: facts.FlippedBits, Offset: 7, Length: 1, Bits: 1}},
		"cut":             {func(b []byte) []byte { return b[:1<<20] }, facts.Damage{Kind: facts.Truncated, Offset: 1 << 20, Length: fileSize - 1<<20}},
		"extended":        {func(b []byte) []byte { return append(b, "more"...) }, facts.Damage{Kind: facts.Appended, Offset: fileSize, Length: 4}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.give(c.damage(patternBytes()))
			v := r.want("data.corrupt", diagnosis.Likely, "")
			if len(v.Faults) != 1 || !slices.Equal(v.Faults[0].Damage, []facts.Damage{c.want}) {
				t.Errorf("got %+v, want %+v", v.Faults, c.want)
			}
		})
	}
}

func TestAHopelessFileEndsTheRun(t *testing.T) {
	r := newRig(t)
	r.give(randomBytes())
	r.mount = failing(0, 0)
	for i := range int64(40) {
		r.mount = both(r.mount, failing(1<<20+i*32768, 4096))
	}
	r.tcp = r.mount
	if v := r.want("data.server-io-error", diagnosis.Likely, "many more"); len(v.Faults) != maxFaults {
		t.Errorf("%d faults", len(v.Faults))
	}
}

func TestChecksum(t *testing.T) {
	const at = 2 << 20
	zeros := zeroing(at, 4096)
	for name, c := range map[string]struct {
		mount, tcp harm
		code       string
		confidence diagnosis.Confidence
		words      string
	}{
		"right":          {nil, nil, "", "", "matches its sha256 checksum"},
		"stored wrongly": {zeros, zeros, "data.checksum-mismatch", diagnosis.Likely, "the server holds the same"},
		"read wrongly":   {zeros, nil, "rpc.client-wrong-bytes", diagnosis.Likely, "4 KiB at offset 2,097,152"},
		"wrong once":     {once(at, zeros), nil, "rpc.client-wrong-bytes", diagnosis.Possible, "read again"},
		"no second way":  {zeros, failing(0, fileSize), "data.checksum-mismatch", diagnosis.Possible, "does not match"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			data := randomBytes()
			r.give(data)
			r.options.Checksum = r.put("SUMS", fmt.Appendf(nil, "%x  big\n", sha256.Sum256(data)))
			r.mount, r.tcp = c.mount, c.tcp
			r.want(c.code, c.confidence, c.words)
		})
	}
}

func TestAFileThatChangesIsNotDamaged(t *testing.T) {
	r := newRig(t)
	r.give(randomBytes())
	r.mount = once(30_000, func([]byte, int64) error { return os.WriteFile(r.options.File, make([]byte, 1<<20), 0) })
	if v := r.want("", "", "the file changed"); !v.Changed {
		t.Error("the change is not recorded")
	}
}

func TestAFileThatGoesStaleIsNotTheMount(t *testing.T) {
	for name, statfs := range map[string]error{"met a stale file handle": nil, "no longer knows /export": syscall.ESTALE} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.give(randomBytes())
			r.mount = func([]byte, int64) error { return syscall.ESTALE }
			r.system.statfs = func(string) (space, error) {
				if len(r.seen()) == 0 {
					return space{}, nil
				}
				return space{}, statfs
			}
			r.want("nfs.stale-handle", diagnosis.Certain, name)
		})
	}
}
