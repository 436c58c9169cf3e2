package live

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic"
)

type trafficState struct {
	Line    string
	Traffic facts.Traffic
}

var trafficRunJob = worker.Define("traffic-run", func(ctx context.Context, options traffic.RunOptions, publish func(trafficState)) error {
	options.Progress = func(line string, soFar facts.Traffic) { publish(trafficState{line, soFar}) }
	publish(trafficState{Traffic: traffic.Run(ctx, options)})
	return nil
})

// Traffic runs the verbs tests against a peer, and looks at nothing else. onStep hears what it is busy with.
func Traffic(ctx context.Context, options traffic.RunOptions, timeout time.Duration, onStep func(string)) (*facts.Host, error) {
	started := time.Now()
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	outcome := trafficRunJob.Run(limited, options, worker.Options[trafficState]{OnState: func(state trafficState) {
		if state.Line != "" {
			onStep(state.Line)
		}
	}})
	switch {
	case outcome.Err != nil:
		return nil, outcome.Err
	case outcome.State == nil:
		return nil, fmt.Errorf("the test did not start within %v", timeout)
	}
	result := outcome.State.Traffic
	if result.Halt != nil && result.Halt.Reason == facts.HaltBadName {
		return nil, errors.New(result.Halt.Message)
	}

	name, _ := os.Hostname() // only for the report
	return &facts.Host{
		Name: name, Traffic: []facts.Traffic{result},
		Run: &facts.Run{
			Started: facts.Moment{Wall: started}, Elapsed: time.Since(started), Timeout: timeout,
			Root: os.Geteuid() == 0, Interrupted: ctx.Err() != nil,
		},
	}, nil
}
