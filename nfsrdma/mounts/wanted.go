package mounts

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// ObserveSecurity looks for what mounts with Kerberos and TLS need. It does not open the keytab.
func ObserveSecurity(tree *hosttree.Tree) (s facts.ClientSecurity) {
	_, err := tree.Resolve("/etc/krb5.keytab")
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		s.Keytab = new(err == nil)
	}
	if tree.Value("/proc/1/comm") == "" {
		return s // Other users' processes are hidden.
	}
	running := map[string]bool{}
	for _, process := range tree.List("/proc", "[1-9]*") {
		running[tree.Value(process+"/comm")] = true
	}
	s.GSSD, s.TLSHD = new(running["rpc.gssd"]), new(running["tlshd"])
	return s
}

// checkWanted judges the options of a mount that is yet to be made.
func checkWanted(p *diagnosis.Pass) {
	if p.Target == nil || p.Target.Wanted == nil {
		return
	}
	wanted := p.Target.Wanted
	if len(wanted.Sources) > 0 {
		p.Vouch("with the options from %s", wanted.Sources[0].Name)
	}
	protocol, policy := nfstext.Protocol(wanted.Options), wanted.Options["xprtsec"]
	switch {
	case !strings.HasPrefix(protocol, "rdma"):
		p.Report(diagnosis.Sighting{
			Title: "With these options " + p.Target.Name + " would not be mounted over RDMA", Evidence: wanted.Sources,
		})
	case policy == "tls" || policy == "mtls":
		p.Report(diagnosis.Sighting{
			Condition: condition.TLSOverRDMA, Evidence: wanted.Sources,
			Title: "The options for " + p.Target.Name + " ask for xprtsec=" + policy + ", which RDMA cannot carry",
		})
	}
}
