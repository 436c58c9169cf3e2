package builtinclient

import (
	"context"
	"io"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
)

func TestAFailureIsWordedForAnAdmin(t *testing.T) {
	lost := &verbs.Error{RDMAFailure: facts.RDMAFailure{Stage: facts.StageComplete, Message: "status 12"}}
	for want, err := range map[string]*nfs.OpError{
		"the RDMA transfer failed: status 12":    {Op: "NULL", Err: lost},
		"no answer in time":                      {Op: "NULL", Err: context.DeadlineExceeded},
		"READ: the run was interrupted":          {Op: "READ", Err: context.Canceled},
		"READ: the server closed the connection": {Op: "READ", Err: io.EOF},
	} {
		if got := Failure(err); got.Message != want || got.Operation != err.Op {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}
