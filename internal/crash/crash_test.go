package crash

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

func TestAPanicInAGoroutineExitsWithThree(t *testing.T) {
	if os.Getenv("CRASH") != "" {
		First(func() { os.Stderr.WriteString("undone\n") })
		var running sync.WaitGroup
		running.Go(func() {
			defer Guard()
			panic("on purpose")
		})
		running.Wait()
	}
	child := exec.Command(os.Args[0], "-test.run="+t.Name())
	child.Env = append(os.Environ(), "CRASH=1")
	output, _ := child.CombinedOutput()
	if status := child.ProcessState.ExitCode(); status != 3 || !strings.Contains(string(output), "undone\nnfsrdma-doctor: internal error: on purpose") {
		t.Errorf("status %d after %s", status, output)
	}
}
