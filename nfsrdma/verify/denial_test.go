//go:build linux

package verify

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// groupServer grants everything to one group, if that is among the first 16.
type groupServer struct {
	Witness
	group uint32
}

func (s groupServer) Access(_ context.Context, _ string, groups []uint32) (facts.Permission, *facts.CallFailure) {
	if slices.Contains(facts.Caller{Groups: groups}.AsSent().Groups, s.group) {
		return facts.MayRead | facts.MayWrite | facts.MaySearch, nil
	}
	return 0, nil
}

func (groupServer) ReadOnly(context.Context, string) (bool, *facts.CallFailure) { return false, nil }

func (groupServer) Owners(context.Context, string) (_, _ string, _ *facts.CallFailure) {
	return "0", "0", nil
}

func TestAGroupThatIsNotSentIsFound(t *testing.T) {
	r := newRig(t)
	user := facts.Caller{UID: 1<<31 + 1, GID: 1<<31 + 1}
	for group := uint32(3001); group <= 3040; group++ {
		user.Groups = append(user.Groups, group)
	}
	r.options.File = r.put("data", []byte("hello"))
	r.system.caller = func() facts.Caller { return user }
	r.system.open = func(string, int, uint32) (int, error) { return -1, syscall.EACCES }
	r.helpers.RDMA = groupServer{r.helpers.RDMA, 3037}
	v := r.want("nfs.permission-denied", diagnosis.Certain, "40 groups beyond the 16")
	if v.Denial.Path != r.options.File {
		t.Errorf("the denial is of %s", v.Denial.Path)
	}
}

func TestTheDomainIsReadFromIdmapdConf(t *testing.T) {
	for text, want := range map[string]string{
		"[General]\n# Domain = localdomain\n":                   "",
		"[General]\r\nVerbosity = 0\r\n domain=example.org\r\n": "example.org",
	} {
		root := t.TempDir()
		if err := os.Mkdir(filepath.Join(root, "etc"), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, "etc/idmapd.conf"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := idMappingDomain(hosttree.Open(root)); got != want {
			t.Errorf("%q sets %q, want %q", text, got, want)
		}
	}
}
