package logcheck

import (
	"net/netip"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

var rdmaDeviceName = lazy.Regexp(`^(?:mlx[45]_|hfi1_|bnxt_re|irdma|qedr|cxgb4_|ocrdma|mthca|qib|rxe|siw|roce|iw[ps]\d)`)

// namesOf turns a message's fields into the names that the catalogue's advice uses. It leaves out the rest,
// which may mean something else there: a log's "mtu" is the wrong one, and a fix's the right one.
func (j judge) namesOf(s *signature.Signature, fields map[string]string) diagnosis.Names {
	names := diagnosis.Names{}
	for _, name := range []string{"server", "client", "export", "module", "file"} {
		names[name] = fields[name]
	}
	if server, path, found := strings.Cut(fields["export"], ":/"); found {
		names["server"], names["export"] = strings.Trim(server, "[]"), "/"+path
	}
	if fields["server"] != "" {
		names["rdma_port"] = fields["port"]
	}
	isDisk := s.Condition.Layer() == diagnosis.Data
	if device := fields["device"]; device != "" && !isDisk {
		j.nameDevice(names, device)
	}
	return names
}

// nameDevice takes what a log calls a device: a PCI address, an RDMA device or an interface.
func (j judge) nameDevice(names diagnosis.Names, device string) {
	switch {
	case busOf(device) != "":
		names["pci"] = device
	case rdmaDeviceName().MatchString(device):
		names["device"] = device
	default:
		names["interface"] = device
		if port, found := topology.PortUnder(j.Host, device, netip.Addr{}); found {
			names["device"], names["port"] = port.Device.Name, port.Number
		}
	}
	for _, d := range j.Host.Devices {
		if d.PCIAddress == device || d.Name == names.Get("device") {
			names["device"], names["pci"] = d.Name, d.PCIAddress
			return
		}
	}
}
