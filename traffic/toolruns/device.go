package toolruns

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func noDevices(t *trial) *sighting {
	if t.endedOn(facts.ToolListDevices) && t.failedWith("ENOSYS") && !t.loaded("ib_uverbs") {
		return seen(condition.NoUverbs, "%s cannot list devices%s: ib_uverbs is not loaded", t.name(), t.errnoText())
	}
	s := seen(condition.NoneListed, "%s finds no RDMA device%s", t.name(), t.errnoText())
	if devices := t.localDevices(); len(devices) > 0 {
		s.Title += ", although the kernel has " + devices[0].Name
		s.Evidence = []facts.Source{devices[0].Source}
		s.Confidence = diagnosis.Likely
	}
	return s
}

func noSuchDevice(t *trial) *sighting {
	asked := cmp.Or(t.cause.Subject, t.setting(facts.OptionDevice), "as asked")
	s := seen(condition.ToolWrongDevice, "%s finds no RDMA device named %s", t.name(), asked)
	if devices := t.localDevices(); len(devices) > 0 && t.host.Device(t.cause.Subject) == nil {
		s.Title += "; this host has " + devices[0].Name
	}
	return s
}

func openFailed(t *trial) *sighting {
	if verbs := t.host.Verbs; t.Family == facts.VerbsQuery && verbs != nil && len(verbs.Listed) > 0 {
		s := seen(condition.OpenFailed, "%s opens %s, and fails to open %d more",
			t.name(), verbs.Listed[0], t.cause.Count)
		s.Severity = diagnosis.Warning
		return s
	}
	device := cmp.Or(t.cause.Subject, t.device())
	return seen(condition.OpenFailed, "%s cannot open %s%s", t.name(), device, t.errnoText())
}

func queryFailed(t *trial) *sighting {
	port := cmp.Or(t.cause.Subject, t.setting(facts.OptionDevicePort), "1")
	switch {
	case t.endedOn(facts.ToolQueryPort) && port != "1":
		return seen(condition.ToolWrongDevice, "%s finds no port %s%s", t.name(), port, t.onDevice())
	case t.Family == facts.FabricQuery:
		return seen(condition.DeviceNotListed,
			"ibstat gave up at %s, which lacks a file that it expects", t.cause.Subject)
	}
	return seen(condition.OpenFailed, "%s cannot read the attributes of %s", t.name(), t.device())
}

func noManagementPort(t *trial) *sighting {
	s := seen(condition.NoManagementPort, "%s cannot open an InfiniBand management port", t.name())
	if t.endedOn(facts.ToolNoUMAD) {
		s = seen(condition.NoUmad, "%s cannot start: ib_umad is not loaded", t.name())
	}
	_, port := activePort(t.host.Devices)
	switch {
	case port == nil:
	case port.LinkLayer == facts.LinkEthernet:
		s.Title += ", which RoCE does not need"
		s.Severity = diagnosis.Info
	default:
		s.Severity = diagnosis.Warning
	}
	return s
}

func portNotActive(t *trial) *sighting {
	state := cmp.Or(t.cause.Subject, "Down or Init")
	s := seen(condition.ToolNotActive, "%s found its port%s in the state %s", t.name(), t.onDevice(), state)
	if device, port := activePort(t.localDevices()); port != nil && port.Number > 0 {
		s.Title += fmt.Sprintf(", while %s port %d is active", device, port.Number)
		s.Evidence = []facts.Source{port.Source}
	}
	return s
}

func activePort(devices []facts.Device) (string, *facts.Port) {
	for _, device := range devices {
		for i := range device.Ports {
			if device.Ports[i].State == facts.PortActive {
				return device.Name, &device.Ports[i]
			}
		}
	}
	return "", nil
}
