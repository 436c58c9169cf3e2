package diagnosis

import (
	"net/netip"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestWhoseServerAFindingIsAbout(t *testing.T) {
	address := netip.MustParseAddr("192.0.2.1")
	filer := facts.Mount{Server: "filer", Address: address, Maker: facts.ONTAP}
	silent := facts.Mount{Server: "nfs2"}
	nfsd := &facts.Server{Threads: new(8)}
	ganeshaLog := facts.Log{Events: []facts.Event{{Signature: "rpc.routine/ganesha"}}}
	for name, c := range map[string]struct {
		hosts  []*facts.Host
		server string
		want   facts.Maker
	}{
		"nothing tells":     {[]*facts.Host{{}}, "", ""},
		"the only mount":    {[]*facts.Host{{Mounts: []facts.Mount{filer}}}, "", facts.ONTAP},
		"one of two mounts": {[]*facts.Host{{Mounts: []facts.Mount{filer, silent}}}, "", ""},
		"a mount by name":   {[]*facts.Host{{Mounts: []facts.Mount{silent, filer}}}, "filer", facts.ONTAP},
		"another's name":    {[]*facts.Host{{Mounts: []facts.Mount{silent, filer}}}, "nfs2", ""},
		"the probe": {
			[]*facts.Host{{Targets: []facts.Target{{Probe: &facts.Probe{Maker: facts.Ganesha}}}}}, "", facts.Ganesha,
		},
		"another mount of the target's server": {
			[]*facts.Host{{Mounts: []facts.Mount{filer}, Targets: []facts.Target{{Address: address}}}}, "", facts.ONTAP,
		},
		"this host's nfsd":          {[]*facts.Host{{Name: "n1", Server: nfsd}}, "", facts.LinuxNFSD},
		"a server that also mounts": {[]*facts.Host{{Name: "n1", Server: nfsd}}, "filer", ""},
		"the named server's log":    {[]*facts.Host{{Name: "c1"}, {Name: "nfs2", Log: ganeshaLog}}, "nfs2", facts.Ganesha},
		"another server's log":      {[]*facts.Host{{Name: "c1"}, {Name: "nfs2", Log: ganeshaLog}}, "filer", ""},
	} {
		var got facts.Maker
		check := Check{For: &Condition{Code: "rpc.test"}, Run: func(p *Pass) {
			if p.Host == c.hosts[0] {
				got = p.serverMaker(c.server)
			}
		}}
		Judge([]Check{check}, c.hosts...)
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
