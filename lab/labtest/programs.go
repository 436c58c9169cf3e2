//go:build lab

package labtest

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

const productName = "nfsrdma-doctor"

var compilations sync.Map // the go command's arguments to a function that returns the program

// compile builds each program once, with cgo, however many tests ask for it.
func compile(args ...string) ([]byte, error) {
	once, _ := compilations.LoadOrStore(strings.Join(args, " "), sync.OnceValues(func() ([]byte, error) {
		return lab.Compile(context.Background(), true, args...)
	}))
	return once.(func() ([]byte, error))()
}

func product() ([]byte, error) { return compile("build", lab.Product) }

// Install puts what a go command builds on the guest's PATH. Packages are named by import path:
//
//	l.Client.Install(t, "nfsrdma-doctor", "build", "-race", lab.Product)
//	l.Client.Install(t, "verbs.test", "test", "-c", "-tags=guest", lab.Module+"/internal/verbs")
func (g Guest) Install(t testing.TB, name string, goArgs ...string) {
	t.Helper()
	program, err := compile(goArgs...)
	check(t, err)
	g.Put(t, "/usr/local/bin/"+name, program, 0o755)
}
