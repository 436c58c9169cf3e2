//go:build linux

package verify

import (
	"bytes"
	"crypto/md5"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/blake2b"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/readcheck"
)

func TestADigestOfARarerAlgorithmMatches(t *testing.T) {
	for _, size := range []int{fileSize, hashedAtOnce + 1} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			r := newRig(t)
			data := bytes.Repeat([]byte("x"), size)
			r.give(data)
			r.options.Checksum = fmt.Sprintf("%x", blake2b.Sum512(data))
			r.want("", "", "matches its blake2b checksum")
			r.mount = zeroing(2<<20, 512)
			r.want("rpc.client-wrong-bytes", diagnosis.Likely, "offset 2,097,152")
		})
	}
}

func TestAChecksumIsLoadedBeforeTheFileIsRead(t *testing.T) {
	r := newRig(t)
	r.give(randomBytes())
	list := strings.Repeat("0", 32) + "  other\n"
	r.options.Checksum = r.put("SUMS", []byte(list))
	if v := r.run(); !strings.Contains(v.BadInput, "no entry for big") || len(r.seen()) != 1 {
		t.Errorf("got %q after %v", v.BadInput, r.seen())
	}

	r.options.Checksum, r.target.Probe.FromServer = "/nowhere/SUMS", lostAt2K
	if v := r.run(); v.BadInput == "" {
		t.Error("a missing list goes unnoticed on a mount that must not be touched")
	}
}

func TestAListThatTheMountCannotReadIsNoPass(t *testing.T) {
	r := newRig(t)
	r.give(randomBytes())
	r.options.Checksum = r.put("SUMS", []byte(strings.Repeat("0", 32)))
	r.mount = once(0, failing(0, 1))
	v := r.run()
	if why, _ := v.Undecided(); v.BadInput != "" || !strings.Contains(why, "input/output error") {
		t.Errorf("bad input %q, undecided %q", v.BadInput, why)
	}
}

func TestEveryListedFileIsChecked(t *testing.T) {
	files := map[string][]byte{"a": []byte("a"), "empty": nil, "sub/big": randomBytes(), "z": []byte("zz")}
	for name, c := range map[string]struct {
		more    string
		damaged []string
		status  diagnosis.Status
		matched int
	}{
		"sound":         {"", nil, diagnosis.StatusOK, 4},
		"server's path": {fmt.Sprintf("%x  /export/a\n", md5.Sum(files["a"])), nil, diagnosis.StatusOK, 5},
		"damaged":       {"", []string{"empty", "sub/big", "z"}, diagnosis.StatusFault, 1},
		"missing":       {strings.Repeat("0", 32) + "  gone\n", nil, diagnosis.StatusUnknown, 4},
		"outside":       {strings.Repeat("0", 32) + "  /etc/passwd\n", nil, diagnosis.StatusUnknown, 4},
		"cut line":      {"0123  a\n", nil, diagnosis.StatusUnknown, 4},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			list := c.more
			for name, data := range files {
				list += fmt.Sprintf("%x  %s\n", md5.Sum(data), name)
				if slices.Contains(c.damaged, name) {
					data = append(slices.Clip(data), '!')
				}
				r.put(name, data)
			}
			r.options.Checksum = r.put("SUMS", []byte(list))
			r.forbidCreation()
			got := r.run().List
			verdict := diagnosis.Judge(readcheck.Checks(), &facts.Host{Targets: []facts.Target{r.target}}).Verdict
			if verdict.Status != c.status || got.Matched != c.matched || len(got.WrongFiles) != len(c.damaged) {
				t.Errorf("got %s (%s) with %+v", verdict.Status, verdict.Summary, *got)
			}
		})
	}
}
