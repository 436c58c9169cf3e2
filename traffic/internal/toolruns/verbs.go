package toolruns

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const mismatchStep = "Make the verbs libraries and the kernel's driver come from one source, the distribution's rdma-core or one OFED release:  modinfo -n ib_uverbs; ldd \"$(command -v ibv_devinfo)\""

var noneListed = diagnosis.Check{
	For: condition.NoneListed,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		if t.lacksUverbs() {
			return nil
		}
		f := titled("%s finds no RDMA device%s", t.name(), t.errnoText())
		if devices := t.localDevices(); len(devices) > 0 {
			f.Title += ", although the kernel has " + devices[0].Name
			f.Evidence, f.Confidence = []facts.Source{devices[0].Source}, diagnosis.Likely
		}
		return f
	}, facts.ToolNoDevices, facts.ToolListDevices),
}

var openFailed = diagnosis.Check{
	For: condition.OpenFailed,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		switch {
		case t.endedOn(facts.ToolOpenUMAD):
			return umadUnopened(t)
		case t.cmNodeUnusable():
			return titled("%s cannot use /dev/infiniband/rdma_cm%s", t.name(), t.errnoText())
		case t.endedOn(facts.ToolCMChannel):
			return nil
		case t.Family == facts.VerbsQuery && t.host.Verbs != nil && len(t.host.Verbs.Listed) > 0:
			f := titled("%s opens %s, and fails to open %d more", t.name(), t.host.Verbs.Listed[0], t.cause.Count)
			f.Severity = diagnosis.Warning
			return f
		}
		return titled("%s cannot open %s%s", t.name(), cmp.Or(t.cause.Subject, t.device()), t.errnoText())
	}, facts.ToolOpenDevice, facts.ToolCMChannel, facts.ToolOpenUMAD),
}

func umadUnopened(t *trial) *diagnosis.Sighting {
	f := &diagnosis.Sighting{
		Title: t.name() + " cannot open an InfiniBand management port",
		Explanation: "It needs root's permission for /dev/infiniband/umad*, the ib_umad module, and an InfiniBand port whose link is up. " +
			"RoCE and iWARP ports and most virtual functions have no management port, and need no subnet manager.",
		Fix: []string{
			"Look at the link layer and the state of the ports:  ibstat",
			"On InfiniBand, run it as root with -C DEVICE -P PORT, after:  modprobe ib_umad",
		},
		Severity: diagnosis.Warning, Confidence: diagnosis.Possible,
	}
	return t.excusedOnRoCE(f)
}

// excusedOnRoCE makes a note of an InfiniBand program's failure on a host whose working port is Ethernet.
func (t *trial) excusedOnRoCE(f *diagnosis.Sighting) *diagnosis.Sighting {
	if _, port := activePort(t.host.Devices); port != nil && port.LinkLayer == facts.LinkEthernet {
		f.Title, f.Severity = f.Title+", which RoCE does not need", diagnosis.Info
	}
	return f
}

var queryFailed = diagnosis.Check{
	For: condition.OpenFailed,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		switch {
		case t.endedOn(facts.ToolLibrary):
			return &diagnosis.Sighting{
				Title:       fmt.Sprintf("%s cannot load the RDMA library that it was built for: %s", t.name(), t.cause.Subject),
				Explanation: "The library is missing, or there is a mismatch of versions: the program and libibverbs come from different releases of rdma-core or OFED.",
				Fix:         []string{"Install the program and the libraries from one source, or rebuild it against the installed rdma-core."},
			}
		case t.askedForOtherPort():
			return nil
		}
		return titled("%s cannot read the attributes of %s", t.name(), t.device())
	}, facts.ToolQueryDevice, facts.ToolQueryPort, facts.ToolLibrary),
}

var registerFailed = diagnosis.Check{
	For: condition.RegisterFailed,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		return titled("%s cannot register its buffer%s", t.name(), t.errnoText())
	}, facts.ToolRegisterMemory),
}

var createFailed = diagnosis.Check{
	For: condition.CreateFailed,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		if t.endedOn(facts.ToolModifyQueue) {
			return titled("%s cannot move its queue pair%s to the %s state", t.name(), t.onDevice(), t.cause.Subject)
		}
		return titled("%s cannot create its %s%s%s", t.name(), cmp.Or(t.cause.Subject, "queues"), t.onDevice(), t.errnoText())
	}, facts.ToolCreateQueue, facts.ToolModifyQueue),
}
