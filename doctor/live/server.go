package live

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/server"
)

const (
	inspectionLabel = "exports"
	// inspectionLimit allows for a mountd and two file systems that do not answer.
	inspectionLimit = 9 * time.Second
)

type inspectionRequest struct {
	Server  *facts.Server
	Packets []facts.FirewallTest
}

var inspectionJob = worker.Define("inspect-server",
	func(ctx context.Context, request inspectionRequest, publish func(facts.ServerInspection)) error {
		server.Inspect(ctx, hosttree.Open("/"), request.Server, request.Packets, publish)
		return ctx.Err()
	})

// inspectServer has a worker of its own, since an exported file system can hold that for ever.
func (r *run) inspectServer(ctx context.Context) error {
	s := r.host.Server
	blocked := slices.ContainsFunc(r.host.Gaps, func(gap facts.Gap) bool { return gap.What == nfsdFiles })
	switch {
	case s == nil && r.Client.IsValid() && !blocked:
		return fmt.Errorf("this host is no NFS server; run --client %s on the server, "+
			"or diagnose with no argument for the steps that make it one", r.Client)
	case s == nil || r.Root != "/":
		return nil
	}
	if stuck := worker.Stuck(inspectionLabel); len(stuck) > 0 {
		s.Inspection = &facts.ServerInspection{StuckPID: stuck[0]}
		return nil
	}
	r.step("Looking at the exports")
	ctx, cancel := context.WithTimeout(ctx, inspectionLimit)
	defer cancel()
	outcome := inspectionJob.Run(ctx, inspectionRequest{s, server.FirewallPackets(r.host)},
		worker.Options[facts.ServerInspection]{Label: inspectionLabel, Grace: r.budget.briefGrace})
	s.Inspection = outcome.State
	noteFailure(r.host, "nfs", "the look at mountd and the exported folders", outcome)
	return nil
}
