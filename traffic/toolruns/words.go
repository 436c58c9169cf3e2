package toolruns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

func seen(c *diagnosis.Condition, format string, args ...any) *sighting {
	return &sighting{Condition: c, Title: fmt.Sprintf(format, args...)}
}

// names fills the placeholders of advice.
func (t *trial) names() diagnosis.Names {
	names := diagnosis.Names{}
	if t.Role == facts.RoleClient {
		names["server"] = t.Address
	}
	if t.askedNFS() {
		names["rdma_port"] = nfstext.RDMAPort
	}
	if !t.endedOn(facts.ToolNoSuchDevice) {
		names["device"] = t.setting(facts.OptionDevice)
	}
	if device, port := activePort(t.localDevices()); port != nil && port.Number > 0 {
		names["active_device"], names["active_port"] = device, port.Number
	}
	switch {
	case t.onIWARP():
		names["fabric"] = topology.IWARP
	case t.linkLayer() == facts.LinkEthernet:
		names["fabric"] = topology.RoCE
	case t.linkLayer() == facts.LinkInfiniBand:
		names["fabric"] = topology.InfiniBand
	}
	return names
}

// name is the subject of a sentence about the run.
func (t *trial) name() string {
	if t.Program != "" {
		return t.Program
	}
	switch t.Family {
	case facts.Perftest, facts.Rping, facts.Qperf, facts.Pingpong:
		return string(t.Family)
	case facts.VerbsQuery:
		return "ibv_devinfo"
	}
	return "The program"
}

// peer names the far end.
func (t *trial) peer() string {
	switch {
	case t.Role == facts.RoleServer:
		return "the client"
	case t.Address != "":
		return t.Address
	case t.Role == facts.RoleClient:
		return "the server"
	}
	return "the peer"
}

func (t *trial) device() string { return cmp.Or(t.setting(facts.OptionDevice), "the device") }

// onDevice continues a title with the device, if it is known.
func (t *trial) onDevice() string {
	if device := t.setting(facts.OptionDevice); device != "" {
		return " on " + device
	}
	return ""
}

// errnoText continues a title with the cause's error number, if it has one.
func (t *trial) errnoText() string {
	if t.cause.Errno == 0 {
		return ""
	}
	return ", error " + codes.Errno(t.cause.Errno).String()
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}
