package server

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

// families are told apart by the words of PRETTY_NAME in os-release.
var families = []struct {
	words     []string
	install   string
	firewalld bool
}{
	{[]string{"Debian", "Ubuntu", "Proxmox"}, "apt-get install nfs-kernel-server rdma-core", false},
	{[]string{"SUSE"}, "zypper install nfs-kernel-server rdma-core", true},
	{
		[]string{"Red Hat", "CentOS", "Rocky", "Alma", "Oracle", "Fedora", "Amazon"},
		"yum install nfs-utils rdma-core", true,
	},
}

// suggestSetUp is for a live run on a host that has nothing to do with NFS yet.
func suggestSetUp(p *diagnosis.Pass) {
	host := p.Host
	unused := host.Server == nil && len(host.Targets) == 0 && len(host.Mounts) == 0
	lookedAtAll := host.Run != nil && host.Run.Scope == "" && !host.Run.Watched
	inContainer := host.System.Container != nil && *host.System.Container
	if unused && lookedAtAll && !inContainer && len(host.Devices) > 0 {
		p.Suggest(condition.HowToBegin, setUpNames(host, &facts.Server{UtilsVersion: utilsVersion(host)}))
	}
}

func utilsVersion(host *facts.Host) string {
	for _, software := range host.System.Software {
		if software.Name == "nfs-utils" {
			return software.Version
		}
	}
	return ""
}

// notSetUp reports whether a live run has seen that nobody set out to serve RDMA here.
func notSetUp(p *diagnosis.Pass, s *facts.Server) bool {
	return p.Host.Run != nil && s.ConfigComplete && !meantForRDMA(p, s)
}

// setUpNames fits the steps of a set-up to the host's distribution and RDMA port, and leaves out what is there.
func setUpNames(host *facts.Host, s *facts.Server) diagnosis.Names {
	names := listenerNames(s, nfstext.RDMAPort)
	isIt := func(word string) bool { return strings.Contains(host.System.Distribution, word) }
	for _, family := range families {
		if slices.ContainsFunc(family.words, isIt) {
			names["install"] = strings.Fields(family.install)
			if family.firewalld {
				names["firewalld"] = true
			}
		}
	}

	if s.StartedBySystemd {
		names["starts_at_boot"] = true
	}

	export := "/srv/nfs"
	if len(s.Exports) > 0 {
		export = s.Exports[0].Path
	} else {
		names["new_export"] = export
	}
	port, address := servingPort(host)
	if !address.IsValid() {
		return names
	}
	names["own_source"] = nfstext.Source(address.Addr().String(), export)
	if len(s.Exports) == 0 {
		names["exports_line"] = export + " " + address.Masked().String() + "(rw,no_subtree_check)"
	}
	switch drivers.OfDevice(port.Device).Module {
	case drivers.SoftRoCE:
		names["soft_type"], names["soft_port"] = "rxe", "--add-port=4791/udp"
	case drivers.SoftIWARP:
		names["soft_type"], names["soft_port"] = "siw", "--add-port=20049/tcp"
	default:
		return names
	}
	names["soft_device"], names["soft_interface"] = port.Device.Name, port.Interface
	return names
}

// servingPort returns the first active port that has an address, on its own interface or on a VLAN or bond above.
func servingPort(host *facts.Host) (topology.Port, netip.Prefix) {
	for i := range host.Network.Interfaces {
		iface := &host.Network.Interfaces[i]
		ports, addresses := portsUnder(host, iface), topology.Routable(iface)
		if active := slices.IndexFunc(ports, isActive); active >= 0 && len(addresses) > 0 {
			return ports[active], addresses[0]
		}
	}
	return topology.Port{}, netip.Prefix{}
}
