package speedcheck

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// checkTransfers makes one finding of the speeds that dd and fio printed: the first warning, or else the first note.
func checkTransfers(p *diagnosis.Pass) {
	var sightings []diagnosis.Sighting
	for _, t := range p.Host.Tools.Transfers {
		m := mountOf(p.Host, t)
		if m == nil {
			continue
		}
		if s := judgeTransfer(p, m, t); s.Condition != nil {
			s.Names = diagnosis.Names{"mount": m.MountPoint, "export": m.Export, "untimed": true}
			sightings = append(sightings, s)
		}
	}
	if len(sightings) > 0 {
		warns := func(s diagnosis.Sighting) bool { return s.Severity != diagnosis.Info }
		p.Report(sightings[max(slices.IndexFunc(sightings, warns), 0)])
	}
}

// mountOf returns the RDMA mount that a transfer used, or nil. With no absolute path, that is the host's only one.
func mountOf(host *facts.Host, t facts.FileTransfer) *facts.Mount {
	var mounts []facts.Mount
	for _, r := range host.Client.Requests {
		m := facts.Mount{MountPoint: r.MountPoint, Export: r.Export}
		if r.AsksForRDMA() {
			m.Protocol = "rdma"
		}
		mounts = append(mounts, m)
	}
	mounts = append(mounts, host.Mounts...)
	if len(mounts) == 0 && (strings.Contains(t.Path, "nfs") || strings.Contains(t.Path, "rdma")) {
		return &facts.Mount{}
	}
	var found *facts.Mount
	for i, m := range mounts {
		if !path.IsAbs(t.Path) && found != nil && found.MountPoint != m.MountPoint {
			return nil
		}
		isDeepest := found == nil || len(m.MountPoint) >= len(found.MountPoint)
		if !path.IsAbs(t.Path) || isDeepest && nfstext.IsWithin(t.Path, m.MountPoint) {
			found = &mounts[i]
		}
	}
	if found == nil || !found.OverRDMA() {
		return nil
	}
	return found
}

// onServer returns the same kind of transfer on the exported folder itself, if the evidence has one.
func onServer(p *diagnosis.Pass, m *facts.Mount, t facts.FileTransfer) *facts.FileTransfer {
	for _, host := range append([]*facts.Host{p.Host}, p.Peers...) {
		for i, other := range host.Tools.Transfers {
			if other.Write == t.Write && other.Sync == t.Sync && other.Random == t.Random && m.Export != "/" &&
				nfstext.IsWithin(other.Path, m.Export) && mountOf(host, other) == nil {
				return &host.Tools.Transfers[i]
			}
		}
	}
	return nil
}

func judgeTransfer(p *diagnosis.Pass, m *facts.Mount, t facts.FileTransfer) diagnosis.Sighting {
	verb := map[bool]string{false: "reads", true: "writes"}[t.Write]
	s := diagnosis.Sighting{Evidence: []facts.Source{t.Source}, Severity: diagnosis.Info}
	s.Title = fmt.Sprintf("%s %s %s at %s", t.Program, verb, mountName(m), units.ByteRate(t.BytesPerSecond))
	if waitsForEachBlock(t) {
		s.Title += fmt.Sprintf(", or %s for each block of %s", units.Duration(blockTime(t)), units.About(t.BlockSize))
	}
	slow := isSlowTransfer(p.Host, t)
	if slow {
		s.Severity, s.Confidence = diagnosis.Warning, diagnosis.Possible
	}
	local := onServer(p, m, t)
	if local != nil {
		s.Title += ", and the server's own folder at " + units.ByteRate(local.BytesPerSecond)
		s.Evidence = append(s.Evidence, local.Source)
	}
	switch storageBound := local != nil && local.BytesPerSecond < 1.5*t.BytesPerSecond; {
	case storageBound && !slow:
		s.Condition = condition.StorageBound
	case storageBound && !t.Sync:
		s.Condition, s.Confidence = condition.SlowStorage, diagnosis.Likely
	case storageBound, slow && local == nil && t.Sync && t.BlockSize <= 8*smallTransfer:
		s.Condition = condition.SlowCommits
	case slow:
		s.Condition = condition.SlowCalls
	case t.Streams <= 1 && t.BytesPerSecond < cmp.Or(fastestLink(p.Host), 12.5e9)/2:
		s.Condition = condition.SingleStream
		s.Title += ", with a single stream"
	}
	return s
}

func waitsForEachBlock(t facts.FileTransfer) bool {
	return t.BlockSize > 0 && (t.Direct || t.Sync || t.Random && !t.Write)
}

func blockTime(t facts.FileTransfer) time.Duration {
	return timeFor(float64(t.BlockSize)*float64(max(t.Streams, 1)), t.BytesPerSecond)
}

// isSlowTransfer allows for one spinning disk and, where no adapter is known, for an emulated one.
func isSlowTransfer(host *facts.Host, t facts.FileTransfer) bool {
	const leastOnAdapter, page = 30e6, 4096
	least := goodEmulatedThroughput
	if fastestLink(host) > 0 {
		least = leastOnAdapter
	}
	switch {
	case t.BytesPerSecond >= least:
		return false
	case waitsForEachBlock(t):
		// A disk serves its requests one after another, however many wait.
		each := timeFor(float64(t.BlockSize), t.BytesPerSecond) - timeFor(float64(t.BlockSize), least)
		return each >= slowCommit || !t.Write && each >= slowRead
	}
	// Tiny blocks are bound by the processor, a short run by opening the file, and an unseen command by anything.
	return t.BlockSize >= page && !t.Random && timeFor(float64(t.Bytes), t.BytesPerSecond) >= time.Second &&
		(t.Path != "" || t.BlockSize >= 64*page)
}

// fastestLink is the rate of the host's best adapter in bytes a second, and 0 if none is known.
func fastestLink(host *facts.Host) (fastest float64) {
	if emulated(host) {
		return 0
	}
	for _, device := range host.Devices {
		for _, port := range device.Ports {
			if port.State == facts.PortActive {
				fastest = max(fastest, port.Rate*1e9/8)
			}
		}
	}
	return fastest
}
