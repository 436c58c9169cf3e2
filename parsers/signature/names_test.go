package signature

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add the new signatures' names to "+storedNames)

const storedNames = "testdata/stored-names.txt"

// Bundles store events by these names. One that went would leave a user's bundle unjudged.
func TestStoredNamesStayKnown(t *testing.T) {
	content, err := os.ReadFile(storedNames)
	if err != nil {
		t.Fatal(err)
	}
	names, catalogue := strings.Fields(string(content)), NewCatalogue(nil)
	if *update {
		for _, s := range catalogue.Signatures {
			names = append(names, s.ID)
		}
		slices.Sort(names)
		names = slices.Compact(names)
		if err := os.WriteFile(storedNames, []byte(strings.Join(names, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if len(names) == 0 {
		t.Fatalf("%s is empty", storedNames)
	}
	for _, name := range names {
		if catalogue.ByID(name) == nil {
			t.Errorf("no signature is called %s any more", name)
		}
	}
}

func TestAStoredNameLeadsToTheConditionThatItsMessageShows(t *testing.T) {
	catalogue := NewCatalogue(nil)
	for stored, want := range map[string]string{
		"rpc.mount-refused/rdma":          "rpc.no-listener/rdma",
		"rpc.mount-refused/tcp":           "rpc.nfsd-down/tcp",
		"network.mount-unreachable/name":  "network.name-unresolved/name",
		"network.mount-unreachable/route": "network.server-unreachable/route",
		"nfs.call-failed":                 "nfs.io-error/call-failed",
		"nfs.io-error":                    "nfs.io-error",
	} {
		if s := catalogue.ByID(stored); s == nil || s.ID != want {
			t.Errorf("%s: got %+v, want %s", stored, s, want)
		}
	}
}
