package server

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func newHost(distribution string, s *facts.Server) *facts.Host {
	host := &facts.Host{Run: &facts.Run{}, Server: s, System: facts.System{Distribution: distribution}}
	host.Devices = []facts.Device{{
		Name: "mlx5_0", Ports: []facts.Port{{Number: 1, State: facts.PortActive, Interface: "ib0"}},
	}}
	host.Network.Interfaces = []facts.Interface{
		{Name: "eno1", Addresses: []netip.Prefix{netip.MustParsePrefix("203.0.113.5/24")}},
		{Name: "ib0", Addresses: []netip.Prefix{netip.MustParsePrefix("198.51.100.5/25")}},
	}
	return host
}

func wantInOrder(t *testing.T, steps []diagnosis.Step, parts ...string) (all string) {
	t.Helper()
	all = strings.Join(diagnosis.StepLines(steps), "\n")
	rest := all
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in\n%s", part, all)
		}
	}
	return all
}

func TestABareHostGetsItsDistributionsSteps(t *testing.T) {
	vouch := diagnosis.Check{For: Checks()[0].For, Run: func(p *diagnosis.Pass) { p.Vouch("sound") }}
	for distribution, install := range map[string]string{
		"Ubuntu 24.04.1 LTS":                  "apt-get install nfs-kernel-server",
		"Rocky Linux 9.4 (Blue Onyx)":         "yum install nfs-utils",
		"SUSE Linux Enterprise Server 15 SP6": "zypper install nfs-kernel-server",
		"Arch Linux":                          "Install the distribution's",
	} {
		r := diagnosis.Judge(append(Checks(), vouch), newHost(distribution, nil))
		all := wantInOrder(t, r.NextSteps, install, "nfsconf --set nfsd rdma y", "/srv/nfs 198.51.100.0/25(rw",
			"enable --now nfs-server", "diagnose 198.51.100.5:/srv/nfs")
		hasFirewalld := strings.HasPrefix(install, "yum") || strings.HasPrefix(install, "zypper")
		if strings.Contains(all, "firewall-cmd") != hasFirewalld || strings.Contains(all, "rdma link add") {
			t.Errorf("%s:\n%s", distribution, all)
		}
	}
}

func TestAServerOfTCPAloneIsSetUpWithoutARestart(t *testing.T) {
	r := diagnosis.Judge(Checks(), newHost("Debian GNU/Linux 12", observe(t, files{portlist: tcpOnly, conf: ""})))
	if r.Verdict.Code != "rpc.no-listener" {
		t.Fatal(r.Verdict)
	}
	all := wantInOrder(t, r.Findings[0].Steps, "> /proc/fs/nfsd/portlist", "nfsconf --set nfsd rdma y",
		"'198.51.100.5:/srv/my data'")
	for _, needless := range []string{"systemctl", "apt-get", "/etc/exports"} {
		if strings.Contains(all, needless) {
			t.Errorf("%q in\n%s", needless, all)
		}
	}
}
