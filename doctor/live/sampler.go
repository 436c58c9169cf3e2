package live

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/load"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/server"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/observe"
)

const (
	// surveyInterval is how often the whole host is read. In between, only a port's or a mount's change
	// brings that about, since it costs the adapter's firmware many queries.
	surveyInterval = 30 * time.Second
	// serverInterval spares nfsd, whose files are long when it has many clients.
	serverInterval = 3 * time.Second
	// lastWords is how long a worker goes on after a read has blocked, without asking that device again.
	// The drivers take a minute to log that the firmware is dead.
	lastWords = 90 * time.Second
)

type samplerRequest struct {
	Options  Options
	Sampling Sampling
}

// samplerJob ends some time after a read has blocked, since only its end frees the reader's thread.
var samplerJob = worker.Define("sampler", func(ctx context.Context, request samplerRequest, publish func(sampleMessage)) error {
	request.Sampling.tuneCollector()
	s := newSampler(request)
	defer s.callers.close()
	defer s.log.close()
	ticker := time.NewTicker(request.Sampling.Interval)
	defer ticker.Stop()
	for s.blockedSince.IsZero() || time.Since(s.blockedSince) < lastWords {
		// A sample that the end cut short would show gaps that are not there.
		if err := s.take(ctx); err != nil || ctx.Err() != nil {
			return err
		}
		publish(packSample(s.host))
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
	return nil
})

// sampler keeps one host's facts current.
type sampler struct {
	Options
	host                 *facts.Host
	surveyed, serverRead time.Time
	// blockedSince is when a read was first given up. From then on nothing new is asked.
	blockedSince time.Time
	log          logTail
	callers      callers
	processes    processSamples
	serverLoad   load.ServerFollower
}

func newSampler(request samplerRequest) *sampler {
	return &sampler{
		Options: request.Options, host: &facts.Host{}, callers: callers{interval: request.Sampling.Interval},
		processes:  processSamples{eager: request.Sampling.Detailed},
		serverLoad: load.ServerFollower{Clients: request.Sampling.Detailed},
	}
}

func (s *sampler) take(ctx context.Context) error {
	run := startRun()
	run.Passive, run.Watched = true, true
	before := s.outline()
	if err := s.readMounts(ctx); err != nil {
		return err
	}
	observe.PortStates(ctx, s.Root, s.host)
	if s.noteBlocked(); s.blockedSince.IsZero() && (time.Since(s.surveyed) >= surveyInterval || s.outline() != before) {
		s.survey(ctx)
	}
	s.readServer(ctx)
	forEachPort(s.host, func(_ string, port *facts.Port) { port.CounterChanges = nil })
	observe.Counters(ctx, s.Root, s.host)
	s.noteBlocked()
	s.processes.addTo(ctx, s.Root, s.host)
	if s.Root == "/" {
		s.log.addTo(s.Rules, s.host)
	}
	if !s.Passive {
		s.callers.addTo(ctx, s.host.Targets)
	}
	s.host.Run = run
	return nil
}

// outline changes when the paths must be traced anew.
func (s *sampler) outline() string {
	var text strings.Builder
	forEachPort(s.host, func(device string, port *facts.Port) {
		fmt.Fprintln(&text, device, port.Number, port.State, port.Rate)
	})
	for _, target := range s.host.Targets {
		fmt.Fprintln(&text, target.Name, target.Address)
	}
	return text.String()
}

func forEachPort(host *facts.Host, visit func(device string, port *facts.Port)) {
	for _, device := range host.Devices {
		for i := range device.Ports {
			visit(device.Name, &device.Ports[i])
		}
	}
}

func (s *sampler) noteBlocked() {
	if s.blockedSince.IsZero() && slices.ContainsFunc(s.host.Gaps, func(gap facts.Gap) bool { return gap.Blocked }) {
		s.blockedSince = time.Now()
	}
}

// readMounts follows mounts as they come and go. A path is looked up once, and its server is still
// watched while it is unmounted.
func (s *sampler) readMounts(ctx context.Context) (err error) {
	mounts, err := nfsrdma.MountsWith(s.Root, s.process())
	if err != nil {
		return err
	}
	pairMounts(s.host.Mounts, mounts, nfstext.NoteChanges)
	targets := s.host.Targets
	if s.Target == "" || targets == nil || targets[0].ResolveError != "" {
		if targets, err = chooseTargetsInTime(ctx, &s.Options, mounts); err != nil {
			return err
		}
	} else if i := slices.IndexFunc(mounts, func(m facts.Mount) bool { return m.MountPoint == targets[0].Name && !m.Covered }); i >= 0 {
		targets = []facts.Target{mountTarget(ctx, &s.Options, &mounts[i])}
	} else {
		targets[0].Mount = nil
	}
	traced := map[string]facts.Target{}
	for _, earlier := range s.host.Targets {
		traced[earlier.Name] = earlier
	}
	for i := range targets {
		earlier := traced[targets[i].Name]
		targets[i].Local, targets[i].Path, targets[i].Rails = earlier.Local, earlier.Path, earlier.Rails
	}
	s.host.Mounts, s.host.Targets = mounts, targets
	return nil
}

// survey reads the host afresh, and keeps the readings that changes are counted from.
func (s *sampler) survey(ctx context.Context) {
	earlier, host := s.host, observe.Host(ctx, s.Root)
	host.Mounts, host.Targets, host.Server = earlier.Mounts, earlier.Targets, earlier.Server
	host.Load = earlier.Load
	host.Client = nfsrdma.ObserveClient(s.Root)
	forEachPort(host, func(device string, port *facts.Port) {
		if known := earlier.Port(device, port.Number); known != nil {
			port.Counters, port.Links = known.Counters, known.Links
		}
	})
	tracePaths(ctx, s.Root, host)
	s.host, s.surveyed = host, time.Now()
}

func (s *sampler) readServer(ctx context.Context) {
	if s.Target != "" || !s.blockedSince.IsZero() {
		return
	}
	due := time.Since(s.serverRead) >= serverInterval
	if due {
		later := observeServer(ctx, s.Root, s.host)
		if later != nil && s.host.Server != nil {
			server.NoteChanges(s.host.Server, later)
		}
		s.host.Server, s.serverRead = later, time.Now()
	}
	switch {
	case s.host.Server == nil:
		s.host.Load.Server = nil
	case due || s.serverLoad.Clients:
		s.host.Load.Server = s.serverLoad.Next(hosttree.Open(s.Root), s.host.Server)
	}
}
