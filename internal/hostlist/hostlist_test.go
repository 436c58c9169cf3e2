package hostlist

import (
	"slices"
	"strings"
	"testing"
)

// The lists are as ClusterShell's nodeset folds and expands them.
func TestFoldAndExpand(t *testing.T) {
	for list, names := range map[string]string{
		"login":                     "login",
		"n,n[1-2]":                  "n n1 n2",
		"n1":                        "n1",
		"n[1-3,7,9-11]":             "n1 n2 n3 n7 n9 n10 n11",
		"gpu[08-10],login,n[1-2]":   "gpu08 gpu09 gpu10 login n1 n2",
		"n[1-2,01-02]":              "n1 n2 n01 n02",
		"n[098-101]":                "n098 n099 n100 n101",
		"n[01-02]-ib0":              "n01-ib0 n02-ib0",
		"r1n[1-3],r2n[1,5]":         "r1n1 r1n2 r1n3 r2n1 r2n5",
		"192.0.2.[1-2]":             "192.0.2.1 192.0.2.2",
		"n[1-2].dc1.example":        "n1.dc1.example n2.dc1.example",
		"n12345678901,n12345678902": "n12345678901 n12345678902",
	} {
		want := strings.Fields(names)
		if got, err := Expand(list); err != nil || !slices.Equal(got, want) {
			t.Errorf("Expand(%q) = %q, %v", list, got, err)
		}
		slices.Reverse(want)
		if got := Fold(append(want, want[0])); got != list {
			t.Errorf("Fold(%s) = %q, want %q", names, got, list)
		}
	}
}

func TestExpandOtherSpellings(t *testing.T) {
	for list, names := range map[string]string{
		"r[1-2]n[1-2]":     "r1n1 r1n2 r2n1 r2n2",
		"n[0-9/4]":         "n0 n4 n8",
		"a,  b\r\nc[1,3],": "a b c1 c3",
		"":                 "",
	} {
		if got, err := Expand(list); err != nil || !slices.Equal(got, strings.Fields(names)) {
			t.Errorf("Expand(%q) = %q, %v", list, got, err)
		}
	}
}

func TestExpandRefuses(t *testing.T) {
	for _, list := range []string{
		"n[1-3", "n1]", "n[]", "n[3-1]", "n[a-c]", "n[1-9/0]", "n[[1]]", "@compute", "n[1-9]!n5", "$(id)",
		"n[0-4000000000]", "a[1-999]b[1-999]", "a[1-150000],b[1-150000]", strings.Repeat("n", 300),
	} {
		if got, err := Expand(list); err == nil {
			t.Errorf("Expand(%q) gave %d names", list, len(got))
		}
	}
}

func TestFoldQuotesWhatIsNoName(t *testing.T) {
	got := Fold([]string{"a,b", "n[1-9]", "x1;id", "x2;id"})
	if want := `'a,b','n[1-9]','x1;id','x2;id'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzFoldLosesNoHost(f *testing.F) {
	f.Add("n[08-11],r[1-2]n[1-3]-ib0,n9,login,1,2")
	f.Fuzz(func(t *testing.T, list string) {
		names, err := Expand(list)
		if err != nil || len(names) > 1000 {
			return
		}
		again, err := Expand(Fold(names))
		slices.Sort(names)
		slices.Sort(again)
		if err != nil || !slices.Equal(slices.Compact(names), again) {
			t.Errorf("%q came back as %q, %v", names, again, err)
		}
	})
}
