package probecheck

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
)

func lackedMountd(f *facts.CallFailure) bool {
	return f.Operation == nfs.OpMount && f.NFSStatus == 0 && f.AuthStatus == 0
}

// mountdName is the program's on Linux's nfsd. Other servers have the service built in.
func (p probed) mountdName() string {
	if p.ServerMaker() == facts.LinuxNFSD {
		return "rpc.mountd"
	}
	return "mount service (mountd)"
}

func (p probed) mountdEvidence() facts.Source {
	if p.Mountd == nil || p.Mountd.Failure == nil {
		return attemptLine("mountd", p.Mountd)
	}
	if p.Mountd.Failure.Operation == nfs.OpBind {
		return line("asking rpcbind for mountd: %s", describe(p.Mountd.Failure))
	}
	return line("mountd, on the port that it registered: %s", describe(p.Mountd.Failure))
}

// mountdSighting blames mountd for a failed lookup, if mountd did not answer our own call either.
func (p probed) mountdSighting(failure *facts.CallFailure) *diagnosis.Sighting {
	if p.Mountd == nil || p.Mountd.Arrived() {
		return nil
	}
	// A server that speaks only NFSv4 registers no mountd, and a firewall may hide one that works.
	registered := p.Mountd.Failure.Operation != nfs.OpBind
	dead := registered && socketRefused(p.Mountd)
	f := &diagnosis.Sighting{
		Condition: condition.MountdSilent, Evidence: p.exportEvidence(),
		Title: p.server() + " cannot look up " + p.Target.Export + ", and its " + p.mountdName() + " does not answer",
	}
	if dead {
		f.Title = p.server() + " cannot look up " + p.Target.Export + ": its " + p.mountdName() + " has died"
	}
	switch {
	case lackedMountd(failure):
		// A mount that exists has no more need of mountd, and one over UDP has no need of its TCP port.
		wanted := p.Target.Wanted
		if wanted == nil || wanted.ExportMounted || strings.HasPrefix(wanted.Options["mountproto"], "udp") {
			return nil
		}
		f.Title = "An NFSv3 mount of " + p.exportName() + " needs the server's " + p.mountdName() +
			", which does not answer over TCP"
	case failure.TimedOut && !p.failsOnlyOverRDMA(), nfs.Status(failure.NFSStatus) == nfs.ErrDelay:
		if !registered || p.Mountd.Failure.Connecting && !dead {
			f.Confidence = diagnosis.Possible
		}
	case dead && failure.Obstacle == "" && !notOffered(failure) && failure.Operation != "LOOKUP":
		// Once nfsd has given up on mountd, it refuses even its root.
		f.Confidence = diagnosis.Possible
	default:
		return nil
	}
	return f
}
