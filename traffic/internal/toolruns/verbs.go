package toolruns

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const mismatchStep = "Make the verbs libraries and the kernel's driver come from one source, the distribution's rdma-core or one OFED release:  modinfo -n ib_uverbs; ldd \"$(command -v ibv_devinfo)\""

var noneListed = diagnosis.Check{
	Code: "verbs.none-listed", Layer: diagnosis.Verbs,
	Summary: "libibverbs lists no RDMA device",
	Explanation: "libibverbs lists a device only if the kernel has registered it, ib_uverbs is loaded, its node is in /dev/infiniband " +
		"and a provider library for it is installed.",
	Fix: []string{
		"See whether the kernel has a device:  ls /sys/class/infiniband /dev/infiniband",
		"If it has, install the providers (ibverbs-providers or libibverbs, from rdma-core), load ib_uverbs, and pass /dev/infiniband into a container.",
		"If it has none, load the adapter's RDMA driver module (or add a Soft-RoCE link) and look for driver and firmware errors:  dmesg | grep -iE 'mlx|irdma|bnxt|qed|infiniband'",
	},
	Confidence: diagnosis.Possible,
	CausedBy:   []string{"adapter.*", "modules.no-uverbs", "modules.symbol-mismatch", "verbs.no-device-node", "verbs.no-provider"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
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
	Code: "verbs.open-failed", Layer: diagnosis.Verbs,
	Summary: "A program cannot open an RDMA device",
	Explanation: "The device node in /dev/infiniband is missing or this user has no permission for it, as in a container that sees every device " +
		"in sysfs and holds only some. Otherwise the memlock limit is tiny, or the provider library does not match the kernel's driver.",
	Fix: []string{
		"Compare the uverbs nodes and their permissions with the devices:  ls -l /dev/infiniband /sys/class/infiniband_verbs",
		"Check the limit on locked memory:  ulimit -l",
		mismatchStep,
	},
	CausedBy: []string{"adapter.*", "modules.no-uverbs", "modules.no-umad", "verbs.no-device-node", "verbs.no-provider", "verbs.memlock"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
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

func umadUnopened(t *trial) *diagnosis.Finding {
	f := &diagnosis.Finding{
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
func (t *trial) excusedOnRoCE(f *diagnosis.Finding) *diagnosis.Finding {
	if _, port := activePort(t.host.Devices); port != nil && port.LinkLayer == facts.LinkEthernet {
		f.Title, f.Severity = f.Title+", which RoCE does not need", diagnosis.Info
	}
	return f
}

var queryFailed = diagnosis.Check{
	Code: "verbs.query-failed", Layer: diagnosis.Verbs,
	Summary: "An RDMA device opens but refuses a simple query",
	Explanation: "No traffic was tried. A query fails when there is a mismatch between the user-space libraries and the kernel's driver, " +
		"as with OFED's libraries on another kernel, or when the adapter's firmware has stopped.",
	Fix:      []string{mismatchStep, "Look for firmware errors:  dmesg | tail -50"},
	CausedBy: []string{"adapter.firmware-failure", "modules.symbol-mismatch", "verbs.no-provider"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		switch {
		case t.endedOn(facts.ToolLibrary):
			return &diagnosis.Finding{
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
	Code: "verbs.register-failed", Layer: diagnosis.Verbs,
	Summary: "A program cannot register memory with the adapter",
	Explanation: "Registered memory is locked, so the usual cause is the memlock limit; services, batch jobs and containers each have their own. " +
		"As root with no limit, the size is more than the adapter or the IOMMU can map.",
	Fix: []string{
		"Check the limit where the program runs:  ulimit -l",
		"Set memlock to unlimited in /etc/security/limits.conf, LimitMEMLOCK=infinity in a unit, or --ulimit memlock=-1 and IPC_LOCK for a container.",
		"If it is unlimited already, try a smaller size and read the kernel's log:  dmesg | tail",
	},
	CausedBy: []string{"adapter.firmware-failure", "verbs.memlock"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		return titled("%s cannot register its buffer%s", t.name(), t.errnoText())
	}, facts.ToolRegisterMemory),
}

var createFailed = diagnosis.Check{
	Code: "verbs.create-failed", Layer: diagnosis.Verbs,
	Summary: "A program cannot create or set up its queues",
	Explanation: "The failure is local; no traffic was tried. Queues count against the memlock limit. They also fail when the device does not support " +
		"the depth, inline size, connection type or posting API that was asked for, and on a mismatch between the provider library and the kernel's driver.",
	Fix: []string{
		"Check the limit on locked memory, which should be unlimited:  ulimit -l",
		"Ask for less: with perftest, -t 16 -I 0 --use_old_post_send. The device's limits are in:  ibv_devinfo -v",
		mismatchStep,
	},
	Confidence: diagnosis.Possible,
	CausedBy:   []string{"adapter.firmware-failure", "modules.symbol-mismatch", "verbs.memlock", "verbs.no-provider"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		if t.endedOn(facts.ToolModifyQueue) {
			return titled("%s cannot move its queue pair%s to the %s state", t.name(), t.onDevice(), t.cause.Subject)
		}
		return titled("%s cannot create its %s%s%s", t.name(), cmp.Or(t.cause.Subject, "queues"), t.onDevice(), t.errnoText())
	}, facts.ToolCreateQueue, facts.ToolModifyQueue),
}
