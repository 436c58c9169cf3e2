package toolruns

import (
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// judgeCause reports what the complaint that ended the run means.
func judgeCause(t *trial) *sighting {
	if t.cause == nil {
		return nil
	}
	name, subject, errno := t.name(), t.cause.Subject, t.errnoText()
	if t.cause.Kind == facts.ToolSocketListen || t.failedWith("EADDRINUSE") {
		return seen(condition.ToolCannotListen, "%s cannot listen on its port%s", name, errno)
	}
	switch t.cause.Kind {
	case facts.ToolUsage, facts.ToolUnsupported:
		return seen(condition.ToolUsage, "%s refused to run: %s", name, subject)
	case facts.ToolLibrary:
		return seen(condition.LibraryMismatch, "%s cannot load the library that it was built for: %s", name, subject)
	case facts.ToolListDevices, facts.ToolNoDevices:
		return noDevices(t)
	case facts.ToolNoSuchDevice:
		return noSuchDevice(t)
	case facts.ToolOpenDevice:
		return openFailed(t)
	case facts.ToolQueryDevice, facts.ToolQueryPort:
		return queryFailed(t)
	case facts.ToolNoUMAD, facts.ToolOpenUMAD:
		return noManagementPort(t)
	case facts.ToolPortState:
		return portNotActive(t)
	case facts.ToolNoLID:
		if !t.lacksGID() {
			return seen(condition.ToolNotActive, "%s found no LID on its port", name)
		}
	case facts.ToolRegisterMemory:
		if t.usesGPU() && !t.loaded("nvidia_peermem") && !t.loaded("nv_peer_mem") {
			return seen(condition.NoPeerMemory, "%s cannot register GPU memory%s", name, errno)
		}
		return seen(condition.RegisterFailed, "%s cannot register its buffer%s", name, errno)
	case facts.ToolCreateQueue:
		return seen(condition.CreateFailed, "%s cannot create its %s%s%s",
			name, cmp.Or(subject, "queues"), t.onDevice(), errno)
	case facts.ToolModifyQueue:
		return seen(condition.CreateFailed, "%s cannot move its queue pair%s to %s", name, t.onDevice(), subject)
	case facts.ToolResolveName:
		return seen(condition.ServerNameUnusable, "%s cannot look up %s", name, cmp.Or(subject, t.peer()))
	case facts.ToolSocketConnect:
		return seen(condition.ToolNoServer, "%s cannot open its TCP connection to %s%s",
			name, cmp.Or(subject, t.peer()), errno)
	case facts.ToolCMChannel:
		if t.failedWith("EACCES", "EPERM") || t.loaded("rdma_ucm") {
			return seen(condition.OpenFailed, "%s cannot use /dev/infiniband/rdma_cm%s", name, errno)
		}
		return seen(condition.NoRDMAUCM, "%s cannot open the RDMA connection manager%s", name, errno)
	case facts.ToolCMAddress, facts.ToolCMCall, facts.ToolCMEvent:
		return connectFailed(t)
	case facts.ToolSetPath:
		return noPathToGID(t)
	case facts.ToolPost:
		return seen(condition.TrafficPostFailed, "%s failed to post or poll%s%s", name, t.onDevice(), errno)
	case facts.ToolCompletion:
		return transferFailed(t)
	case facts.ToolWrongData:
		return seen(condition.WrongData, "%s received wrong data from %s", name, t.peer())
	case facts.ToolQueryUnanswered:
		return queryUnanswered(t)
	case facts.ToolPeerLeft:
		s := seen(condition.ToolPeerLeft, "%s lost %s", name, t.peer())
		s.Side = diagnosis.UnknownSide
		return t.noteIfPassed(s)
	case facts.ToolTeardown:
		return t.noteIfPassed(seen(condition.ToolTeardown, "%s failed to disconnect or clean up%s", name, errno))
	case facts.ToolCrash:
		return seen(condition.ToolCrashed, "%s crashed: %s", name, subject)
	}
	return nil
}

func (t *trial) failedWith(errnos ...string) bool {
	return slices.Contains(errnos, codes.Errno(t.cause.Errno).Name)
}

func (t *trial) noteIfPassed(s *sighting) *sighting {
	if t.passed() {
		s.Title += ", after it had its result"
		s.Severity = diagnosis.Info
	}
	return s
}
