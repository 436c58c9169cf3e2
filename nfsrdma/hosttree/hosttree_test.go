package hosttree

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

const mountinfo = `20 1 8:1 / / rw - ext4 /dev/sda1 rw
30 20 0:40 / /mnt/a rw shared:5 - nfs4 nas:/a rw,vers=4.2
31 30 0:41 / /mnt/a/hidden rw - tmpfs tmpfs rw
32 30 0:42 / /mnt/a rw - nfs nas:/over rw,vers=3
a damaged line
33 20 0:43 / /my\040home rw - autofs systemd-1 rw
`

func newTree(t *testing.T) *Tree {
	t.Helper()
	root := t.TempDir()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.MkdirAll(root+"/proc/self", 0o755))
	must(os.WriteFile(root+"/proc/self/mountinfo", []byte(mountinfo), 0o644))
	must(os.WriteFile(root+"/file", []byte("inside\n"), 0o644))
	must(syscall.Mkfifo(root+"/pipe", 0o644))
	outside := filepath.Join(t.TempDir(), "other")
	must(os.WriteFile(outside, []byte("outside\n"), 0o644))
	for name, target := range map[string]string{
		"absolute": "/file", "climbing": "../../../file", "away": outside, "loop": "loop", "remote": "/mnt/a/exports", "automatic": "/my home/x",
	} {
		must(os.Symlink(target, filepath.Join(root, name)))
	}
	return Open(root)
}

func TestHolderIsTheMountThatAPathLeadsTo(t *testing.T) {
	table := newTree(t).Mounts
	for name, want := range map[string]string{
		"/": "/dev/sda1", "/mnt/ab": "/dev/sda1", "/mnt/a": "nas:/over", "/mnt/a/hidden/x": "nas:/over", "/my home/x/": "systemd-1",
	} {
		if got := table.Holder(name).Device; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestLinksStayInsideTheTree(t *testing.T) {
	tree := newTree(t)
	for name, want := range map[string]string{"/absolute": "inside", "/climbing": "inside", "/away": "", "/loop": "", "/pipe": ""} {
		if got := tree.Value(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestALiveTreeTouchesNothingOnNFS(t *testing.T) {
	tree := newTree(t)
	tree.live = true
	for _, name := range []string{"/automatic", "/my home"} {
		if _, err := tree.Read(name); !errors.Is(err, ErrOnNFS) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := os.Mkdir(tree.root+"/mnt", 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := tree.Read("/remote"); !errors.Is(err, ErrOnNFS) {
		t.Errorf("a link into a mount: got %v", err)
	}
}
