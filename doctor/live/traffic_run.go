package live

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/observe"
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

// Traffic runs the verbs tests against a peer, and notes how this host is set up. onStep hears what it is busy with.
func Traffic(
	ctx context.Context, options traffic.RunOptions, timeout time.Duration, onStep func(string),
) (*facts.Host, error) {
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
		Name: name, Traffic: []facts.Traffic{result}, Background: background(limited, result),
		Run: &facts.Run{
			Started: facts.Moment{Wall: started}, Elapsed: time.Since(started), Timeout: timeout,
			Root: os.Geteuid() == 0, Interrupted: ctx.Err() != nil,
		},
	}, nil
}

var backgroundJob = worker.Define("background", func(ctx context.Context, run facts.Traffic, publish func(facts.Host)) error {
	host := observe.Host(ctx, "/")
	if len(run.Tests) > 0 {
		host.Targets = []facts.Target{{Name: run.Peer, Path: pathOfTest(ctx, host, run.Tests[0])}}
	}
	observe.Counters(ctx, "/", host)
	publish(*host)
	return nil
})

// background returns this host's set-up, with the peer as its target, or nil if no time is left for that.
func background(ctx context.Context, run facts.Traffic) *facts.Host {
	const limit = 10 * time.Second
	if ctx.Err() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return backgroundJob.Run(ctx, run, worker.Options[facts.Host]{Grace: rawGrace}).State
}

// pathOfTest prefers the port that was used to the route's: a test without the connection manager may choose any.
func pathOfTest(ctx context.Context, host *facts.Host, test facts.TrafficTest) *facts.Path {
	used := test.Client.Endpoint
	peer, _ := netip.ParseAddr(test.Server.Endpoint.Address) // Trace takes an invalid one.
	path := observe.Trace(ctx, "/", host, peer, netip.Addr{})
	if path == nil || path.Device != used.Device || path.Port != used.Port {
		return &facts.Path{Device: used.Device, Port: used.Port}
	}
	return path
}
