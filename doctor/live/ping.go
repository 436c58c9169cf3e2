package live

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
)

// pingGrace lets the probe remove its session from the server.
const pingGrace = 3 * time.Second

// PingOptions says whom to call, and how often.
type PingOptions struct {
	// Target is SERVER or SERVER:/EXPORT.
	Target  string
	Port    int
	Version string
	// Count is the number of calls, and 0 means until the context ends.
	Count    int
	Interval time.Duration
	Size     int
	// Insist makes the calls even if the probe could not connect, so as to see the server come back.
	Insist bool

	// OnStart hears of the target before anything is sent, and OnReply of each call. Neither may be nil.
	OnStart func(*facts.Target)                  `json:"-"`
	OnReply func(number int, call facts.Attempt) `json:"-"`
}

type pingRequest struct {
	Target  facts.Target
	Options PingOptions
}

var pingJob = worker.Define("ping", func(ctx context.Context, request pingRequest, publish func(facts.Attempt)) error {
	left := request.Options.Count
	for call := range nfsrdma.Ping(ctx, &request.Target, request.Options.Size, request.Options.Interval) {
		publish(call)
		if left--; left == 0 {
			break
		}
	}
	return nil
})

// Ping probes a server, and then calls it at intervals. It looks at nothing on this host.
func Ping(ctx context.Context, options PingOptions) (*facts.Host, error) {
	server, export, err := splitPingTarget(options.Target)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	host := &facts.Host{
		Role: facts.RoleClient,
		Run:  &facts.Run{Started: facts.Moment{Wall: started}, Root: os.Geteuid() == 0, Scope: facts.ScopeServer},
	}
	host.Name, _ = os.Hostname()
	host.Targets = []facts.Target{
		remoteTarget(ctx, &Options{Target: options.Target, Port: options.Port}, server, export),
	}
	target := &host.Targets[0]
	if target.Version = options.Version; !target.Address.IsValid() {
		return host, nil
	}

	options.OnStart(target)
	prober := &tester{run: &run{host: host, budget: budget{grace: pingGrace}}}
	prober.probe(ctx, target)
	// Ctrl-C is the usual end of the calls, but not of the probe.
	host.Run.Interrupted = ctx.Err() != nil
	if ctx.Err() == nil && target.Probe.NotRun == "" && (options.Insist || target.Probe.Connected()) {
		pings := callRepeatedly(ctx, host, options)
		if !target.Probe.Connected() && pings.Answered > 0 {
			// The server has come back, so what the probe saw is history.
			prober.probe(context.WithoutCancel(ctx), target)
		}
		target.Probe.Pings = pings
	}
	host.Run.Elapsed = time.Since(started)
	return host, nil
}

func splitPingTarget(target string) (server, export string, err error) {
	if server, export, isRemote := splitRemote(target); isRemote {
		return server, export, nil
	}
	if address, err := netip.ParseAddr(strings.Trim(target, "[]")); err == nil {
		return address.String(), "", nil
	}
	if target == "" || strings.ContainsAny(target, ":/[] ") {
		return "", "", fmt.Errorf("%q is neither SERVER nor SERVER:/EXPORT; a port goes in --port, and a mount point to diagnose", target)
	}
	return target, "", nil
}

func callRepeatedly(ctx context.Context, host *facts.Host, options PingOptions) *facts.Pings {
	var (
		pings        facts.Pings
		sum, squares float64
	)
	outcome := pingJob.Run(ctx, pingRequest{host.Targets[0], options}, worker.Options[facts.Attempt]{
		Silence: options.Interval + time.Minute,
		OnState: func(call facts.Attempt) {
			pings.Sent++
			options.OnReply(pings.Sent, call)
			if !call.Arrived() {
				pings.LastLoss = call.Failure
				return
			}
			pings.Answered++
			pings.Min, pings.Max = min(cmp.Or(pings.Min, call.Took), call.Took), max(pings.Max, call.Took)
			sum, squares = sum+float64(call.Took), squares+float64(call.Took)*float64(call.Took)
			mean := sum / float64(pings.Answered)
			pings.Mean, pings.Deviation = time.Duration(mean), time.Duration(math.Sqrt(max(squares/float64(pings.Answered)-mean*mean, 0)))
		},
	})
	noteFailure(host, "rpc", "the repeated calls", outcome)
	return &pings
}
