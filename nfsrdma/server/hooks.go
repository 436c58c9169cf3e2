package server

import (
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/packages"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

const localUnits = "/etc/systemd/system"

// serverUnits are the names of nfsd's service. The second is Debian's alias.
var serverUnits = []string{"nfs-server.service", "nfs-kernel-server.service"}

// bindings are the keys by which a unit is started again with another.
var bindings = []string{"PartOf", "BindsTo", "Requires", "WantedBy", "RequiredBy"}

// readHooks finds the ways, other than nfs.conf, in which distributions and admins add the listener,
// and sorts them by when they run.
func readHooks(tree *hosttree.Tree, s *facts.Server) {
	service := serviceFiles(tree)
	s.StartupHooks = hooksIn(tree, append(service, "/etc/sysconfig/nfs", "/etc/rdma/rdma.conf")...)
	s.BootHooks = hooksIn(tree, "/etc/rc.local", "/etc/rc.d/rc.local")
	for _, unit := range tree.List(localUnits, "*.service") {
		switch hooks := hooksIn(tree, unit); {
		case hooks == nil, slices.Contains(serverUnits, path.Base(unit)):
		case followsServer(tree, unit, service):
			s.StartupHooks = append(s.StartupHooks, hooks...)
		default:
			s.BootHooks = append(s.BootHooks, hooks...)
		}
	}

	add := func(file string, used bool) {
		if used {
			s.StartupHooks = append(s.StartupHooks, hooksIn(tree, file)...)
		} else {
			s.IgnoredHooks = append(s.IgnoredHooks, hooksIn(tree, file)...)
		}
	}
	add("/etc/init.d/nfs-kernel-server", !s.StartedBySystemd)
	// Debian's unit passed these options on until nfs-utils 2.6.1.
	passedOn := packages.Older(s.UtilsVersion, 2, 6, 1) || mentions(tree, service, "RPCNFSD")
	add("/etc/default/nfs-kernel-server", !s.StartedBySystemd || passedOn)
}

// serviceFiles lists where nfsd's unit may be, and its drop-ins.
func serviceFiles(tree *hosttree.Tree) []string {
	files := []string{"/lib/systemd/system/nfs-server.service"}
	for _, unit := range serverUnits {
		files = append(files, path.Join(localUnits, unit))
		files = append(files, tree.List(path.Join(localUnits, unit+".d"), "*.conf")...)
	}
	return files
}

// followsServer reports whether systemd runs a unit again when nfsd's service restarts.
func followsServer(tree *hosttree.Tree, unit string, service []string) bool {
	lines, _ := tree.Lines(unit)
	for _, line := range lines {
		key, value, _ := strings.Cut(line.Text, "=")
		binds := slices.Contains(bindings, strings.TrimSpace(key))
		if binds && slices.ContainsFunc(serverUnits, func(name string) bool { return strings.Contains(value, name) }) {
			return true
		}
	}
	return mentions(tree, service, path.Base(unit))
}

func mentions(tree *hosttree.Tree, files []string, word string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return strings.Contains(tree.Value(file), word) })
}

func hooksIn(tree *hosttree.Tree, files ...string) []facts.Source {
	var hooks []facts.Source
	for _, file := range files {
		lines, _ := tree.Lines(file)
		for _, line := range lines {
			if addsListener(line.Text) {
				hooks = append(hooks, line)
			}
		}
	}
	return hooks
}

func addsListener(line string) bool {
	has := func(s string) bool { return strings.Contains(line, s) }
	starts := func(s string) bool { return strings.HasPrefix(line, s) }
	switch {
	case starts("#"):
		return false
	case has("rpc.nfsd"), starts("RPCNFSD"):
		return has("--rdma") || has(" -r") || has(`"-r`)
	case starts("RDMA_PORT="):
		return strings.ContainsAny(line, "123456789")
	}
	return starts("NFSoRDMA_LOAD=yes") || has("rdma") && (has("portlist") || has("nfsdctl"))
}
