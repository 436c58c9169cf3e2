package logcheck

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// use is how far the evidence shows RDMA or NFS at work on a machine.
type use int

const (
	unused   use = iota
	prepared     // modules are loaded or nfsd runs, as many distributions arrange unasked
	inUse
)

// isUnused reports whether a whole log shows that neither RDMA nor NFS depends on what the event is about.
func (j judge) isUnused(s *signature.Signature, e *facts.Event, o origin) bool {
	// A message with neither a time nor a device may be a command's output, pasted beside the log.
	isLogged := !e.Last.IsZero() || o.address != "" || o.family.Module != ""
	if !isLogged || s.Condition.Layer() == diagnosis.Data || useShownBy(s, e) != unused || !j.isWholeLog() {
		return false
	}
	switch j.use() {
	case unused:
		return !o.rdma || !disablesAdapter(s, e)
	case prepared:
		return !o.rdma || isWithoutRDMAByDesign(s, e)
	default:
		return false
	}
}

// disablesAdapter reports whether the message may be the very reason that no RDMA is in use.
func disablesAdapter(s *signature.Signature, e *facts.Event) bool {
	return s.Severity == diagnosis.Fault && !s.Routine && !s.Is("adapter.iommu-fault") && !isWithoutRDMAByDesign(s, e)
}

// isWithoutRDMAByDesign knows what an RDMA driver says of each Ethernet card that is sold or set up without RDMA.
func isWithoutRDMAByDesign(s *signature.Signature, e *facts.Event) bool {
	const notSupported = "-95"
	return s.Is("adapter.rdma-disabled") || s.Is("adapter.start-failed") && e.Fields["errno"] == notSupported
}

// bootedWithoutRDMA reports whether the log lists the machine's hardware, and shows no RDMA and no NFS at work.
func (j judge) bootedWithoutRDMA() bool {
	h := j.hardware()
	return h.fromBoot && len(h.functions) > 0 && len(h.loaded) == 0 && !h.hasTransport && j.use() != inUse
}

// isWholeLog tells a log that was given as it is from lines that somebody chose for a reason.
func (j judge) isWholeLog() bool {
	const manyLines = 500
	type key struct{ host *facts.Host }
	return j.Host.Log.FromBoot || diagnosis.Remember(j.Pass, key{j.Host}, func() bool {
		return slices.ContainsFunc(j.Host.Log.Events, func(e facts.Event) bool {
			return len(e.Samples) > 0 && e.Samples[len(e.Samples)-1].Line > manyLines
		})
	})
}

func (j judge) use() use {
	type anyHost struct{}
	someHostUses := diagnosis.Remember(j.Pass, anyHost{}, func() bool {
		return j.useOf(j.Host) == inUse || slices.ContainsFunc(j.Peers, func(h *facts.Host) bool {
			return j.useOf(h) == inUse
		})
	})
	if someHostUses {
		return inUse // This host may be its server.
	}
	type key struct{ host *facts.Host }
	return diagnosis.Remember(j.Pass, key{j.Host}, func() use { return j.useOf(j.Host) })
}

func (j judge) useOf(h *facts.Host) use {
	listed := len(h.Mounts) + len(h.Targets) + len(h.Client.Requests) + len(h.Devices) + len(h.Traffic)
	if listed > 0 || h.Run != nil || h.Server != nil || h.Trace != nil {
		return inUse
	}
	most := unused
	if !h.Log.FromBoot && len(h.Log.Events) > 0 {
		most = prepared // The lines that would show it may have scrolled out.
	}
	for i := range h.Log.Events {
		if s := j.catalogue.ByID(h.Log.Events[i].Signature); s != nil {
			most = max(most, useShownBy(s, &h.Log.Events[i]))
		}
	}
	return most
}

var (
	// nfsdRoutine is logged wherever nfsd runs.
	nfsdRoutine = []string{"nfs.routine/grace", "nfs.routine/stopped", "rpc.routine/rpcbind"}
	// ofAFabric is logged only where an InfiniBand fabric is at work.
	ofAFabric = []string{
		"port.subnet-manager-error", "port.routine/subnet-up", "port.ipoib-join", "port.pkey", "port.link-lost/mpi",
	}
)

func useShownBy(s *signature.Signature, e *facts.Event) use {
	switch s.Condition.Layer() {
	case diagnosis.Modules:
		return prepared
	case diagnosis.Adapter, diagnosis.Port, diagnosis.Network, diagnosis.Data:
		isIPoIB := strings.HasPrefix(e.Fields["device"], "ib")
		if !isIPoIB && s.Role == "" && !slices.ContainsFunc(ofAFabric, s.Is) {
			return unused
		}
	}
	if slices.ContainsFunc(nfsdRoutine, s.Is) {
		return prepared
	}
	return inUse
}
