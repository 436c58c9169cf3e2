package diagnosis

import (
	"net/netip"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// roles says who is whose server, as far as the evidence shows.
type roles struct {
	// byName gives the name of the host that has a short name or an address, or "" if several hosts have it.
	byName map[string]string
	of     map[*facts.Host]facts.Role
}

func findRoles(hosts []*facts.Host) *roles {
	r := &roles{byName: map[string]string{}, of: map[*facts.Host]facts.Role{}}
	for _, host := range hosts {
		r.addNames(host)
	}
	serves := map[string]bool{}
	for _, host := range hosts {
		for _, server := range serversOf(host) {
			if name := r.hostCalled(server); name != host.Name {
				serves[name] = name != ""
			}
		}
	}

	alike, likeAClient := map[string]int{}, map[string]bool{}
	for _, host := range hosts {
		alike[stem(host.Name)]++
		switch {
		case host.Server != nil, host.Role == facts.RoleServer, serves[host.Name]:
			r.of[host] = facts.RoleServer
		case host.Name == "": // Text that names no host may hold the lines of both ends.
		case host.Role == facts.RoleClient, len(host.Targets) > 0, len(host.Mounts) > 0:
			r.of[host] = facts.RoleClient
			likeAClient[stem(host.Name)] = true
		}
	}
	// Of node1 and node2 either may be the server. Among more of one kind, nothing speaks for a particular one.
	const pair, rack = 2, 8
	for _, host := range hosts {
		kind := stem(host.Name)
		if r.of[host] == "" && host.Name != "" && (alike[kind] > rack || alike[kind] > pair && likeAClient[kind]) {
			r.of[host] = facts.RoleClient
		}
	}
	return r
}

func (r *roles) addNames(host *facts.Host) {
	names := []string{ShortName(host.Name)}
	for _, link := range host.Network.Interfaces {
		for _, prefix := range link.Addresses {
			if prefix.Addr().IsGlobalUnicast() {
				names = append(names, prefix.Addr().String())
			}
		}
	}
	for _, name := range names {
		owner, taken := r.byName[name]
		if taken && owner != host.Name {
			r.byName[name] = ""
		} else {
			r.byName[name] = host.Name
		}
	}
}

// hostCalled returns the name of the host that a client means by a server's name or address, or "".
func (r *roles) hostCalled(server string) string {
	name := ShortName(strings.Trim(server, "[]"))
	if host, known := r.byName[name]; known {
		return host
	}
	// Sites call a host's address on the fabric nfs1-ib or nfs1-rdma.
	if at := strings.LastIndexByte(name, '-'); at > 0 && stem(name[at+1:]) != "" {
		return r.byName[name[:at]]
	}
	return ""
}

// serversOf returns the servers that a host's mounts and messages name.
func serversOf(host *facts.Host) (servers []string) {
	for i := range host.Targets {
		servers = append(servers, host.Targets[i].Server, serverOf(&host.Targets[i]))
	}
	for i := range host.Mounts {
		servers = append(servers, host.Mounts[i].Server, host.Mounts[i].Address.String())
	}
	for _, request := range host.Client.Requests {
		servers = append(servers, request.Server)
	}
	for i := range host.Log.Events {
		if server := host.Log.Events[i].Fields["server"]; server != "" {
			servers = append(servers, server)
		}
	}
	return servers
}

// ShortName makes a prompt's node1 and syslog's Node1.example.org one host. An address stays whole.
func ShortName(name string) string {
	if _, err := netip.ParseAddr(name); err != nil {
		name, _, _ = strings.Cut(name, ".")
	}
	return strings.ToLower(name)
}

// stem is what the names of hosts of one kind share: "gpu" of gpu017.
func stem(name string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, name)
}

// MayServePeers reports whether a fault of this host could hurt another one in the evidence.
func (p *Pass) MayServePeers() bool {
	return len(p.Peers) > 0 && p.tally.roles.of[p.Host] != facts.RoleClient
}
