package live

import (
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/locking"
)

var lockingJob = worker.Define("locking", func(ctx context.Context, m facts.Mount, publish func(*facts.Locking)) error {
	publish(locking.Call(ctx, &m))
	return nil
})

// callLockServices calls them once for all of a server's mounts, beside the other tests, since a silent one takes
// seconds. The function that it returns waits for the answers, and gives them to the targets.
func (t *tester) callLockServices(ctx context.Context, targets []*facts.Target) (finish func()) {
	var users []*facts.Target
	for _, target := range targets {
		if locking.UsesLockd(target.Mount) && target.Mount.Address.IsValid() {
			users = append(users, target)
		}
	}
	if users == nil || t.VerifyOnly {
		return func() {}
	}
	mount := facts.Mount{Address: users[0].Mount.Address, Protocol: users[0].Mount.Protocol}
	answers := make(chan *facts.Locking, 1)
	go func() {
		defer crash.Guard()
		outcome := lockingJob.Run(ctx, mount, worker.Options[*facts.Locking]{Grace: t.budget.briefGrace})
		if outcome.State == nil {
			answers <- &facts.Locking{}
			return
		}
		answers <- *outcome.State
	}()
	return func() {
		result := <-answers
		for _, target := range users {
			target.Locking = result
		}
	}
}
