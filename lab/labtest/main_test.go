//go:build lab

package labtest

import (
	"cmp"
	"context"
	"flag"
	"log"
	"os"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

func TestMain(m *testing.M) {
	// Each parallel test holds a lab, which keeps up to two cores busy.
	if err := flag.Set("test.parallel", cmp.Or(os.Getenv("LAB_PARALLEL"), "1")); err != nil {
		log.Fatalf("LAB_PARALLEL: %v", err)
	}
	flag.Parse()
	if flag.Lookup("test.list").Value.String() == "" {
		go func() { _, _ = product() }() // the tests report a failure
		if err := lab.Prepare(context.Background(), lab.DefaultKernel()); err != nil {
			log.Fatalf("the lab cannot start: %v", err)
		}
	}
	m.Run()
}
