package server

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/packages"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// defaultService is what nfs-utils looks up in /etc/services when rdma-port is not set.
const defaultService = "nfsrdma"

// maxConfigFiles ends a loop of includes.
const maxConfigFiles = 256

type configReader struct {
	tree        *hosttree.Tree
	server      *facts.Server
	environment map[string]string
	files       int
}

func readConfig(tree *hosttree.Tree, s *facts.Server) {
	s.Config, s.ConfigComplete = map[string]facts.Setting{}, true
	r := configReader{tree: tree, server: s, environment: map[string]string{}}
	r.readAll()
	if r.files == 0 && !tree.Live() {
		s.Config, s.ConfigComplete = nil, false
	}
	r.expandVariables()
	s.Services = lookUpServices(tree, defaultService, s.Config["rdma"].Value, s.Config["rdma-port"].Value)
	s.UtilsVersion = nfstext.UtilsVersion(packages.Read(tree.Value).Version("nfs-kernel-server", "nfs-utils"))
	s.StartedBySystemd = tree.List("/run/systemd", "system") != nil &&
		tree.List("/etc/systemd/system/multi-user.target.wants", "nfs*server.service") != nil
	s.StartedByNfsdctl = startedByNfsdctl(tree)
	readHooks(tree, s)
}

func (r *configReader) readAll() {
	// sos copies no drop-ins, but saves the settings as nfs-utils has merged them.
	const merged = "/sos_commands/nfs/nfsconf_-d"
	isSos := !r.tree.Live() && r.tree.List("/", "sos_commands") != nil
	if isSos && strings.HasPrefix(r.tree.Value(merged), "[") { // and not an error's message
		r.read(merged, "")
		return
	}
	for _, name := range []string{"/usr/etc/nfs.conf", "/etc/nfs.conf"} {
		if _, err := r.tree.Regular(name); err == nil { // a main file discards all that was read before it
			clear(r.server.Config)
			clear(r.environment)
			r.server.DroppedSetting, r.server.ExportRoot = nil, ""
		}
		for _, file := range withDropIns(r.tree, name, ".conf") {
			r.read(file, "")
		}
	}
}

// withDropIns lists a file and those in its ".d" folder, in the order in which nfs-utils reads them.
func withDropIns(tree *hosttree.Tree, name, suffix string) []string {
	dropIns := tree.List(name+".d", "[^.]*"+suffix)
	slices.SortFunc(dropIns, compareVersions)
	return append([]string{name}, dropIns...)
}

// compareVersions orders names as strverscmp(3) does: 000, 00, 01, 010, 09, 0, 1, 9, 10.
func compareVersions(a, b string) int {
	const digits = "0123456789"
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	start := len(strings.TrimRight(a[:same], digits))
	numberIn := func(s string) string { return s[start : len(s)-len(strings.TrimLeft(s[start:], digits))] }
	x, y := numberIn(a), numberIn(b)
	switch shared := a[start:same]; {
	case x == "" || y == "":
	case x[0] != '0' && y[0] != '0':
		return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(a, b))
	case strings.Trim(shared, "0") == "" && (x == shared) != (y == shared): // zeros alone come after a fraction
		return cmp.Compare(len(y), len(x))
	}
	return strings.Compare(a, b)
}

func (r *configReader) read(name, section string) {
	lines, err := r.tree.Lines(name)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	r.files++
	if err != nil || r.files > maxConfigFiles {
		r.server.ConfigComplete = false
		return
	}
	lines = hosttree.JoinContinued(lines)
	text, _ := r.tree.Read(name)
	unterminated := strings.TrimSpace(text[strings.LastIndex(text, "\n")+1:]) != ""
	for i, line := range lines {
		if heading, ok := nfstext.ConfSection(line.Text); ok {
			section = heading
			continue
		}
		switch key, value, ok := nfstext.ConfSetting(line.Text); {
		case !ok || section == "":
		case unterminated && i == len(lines)-1:
			if section == "nfsd" && (key == "include" || strings.HasPrefix(key, "rdma")) {
				r.server.DroppedSetting = &facts.Setting{Value: value, Source: line}
			}
		case key == "include":
			value = strings.TrimPrefix(value, "-")
			if !path.IsAbs(value) {
				value = path.Join(path.Dir(name), value)
			}
			r.read(value, section)
		case section == "nfsd":
			r.server.Config[key] = facts.Setting{Value: value, Source: line}
		case section == "exports" && key == "rootdir":
			r.server.ExportRoot = value
		case section == "environment":
			r.environment[key] = value
		}
	}
}

// expandVariables replaces $NAME from the [environment] section. An unknown name unsets the key.
func (r *configReader) expandVariables() {
	for key, setting := range r.server.Config {
		name, isVariable := strings.CutPrefix(setting.Value, "$")
		if !isVariable {
			continue
		}
		setting.Value = r.environment[strings.ToLower(name)]
		if setting.Value == "" {
			delete(r.server.Config, key)
		} else {
			r.server.Config[key] = setting
		}
	}
}

func lookUpServices(tree *hosttree.Tree, names ...string) map[string]int {
	text, err := tree.Read("/etc/services")
	if err != nil {
		return nil
	}
	ports := map[string]int{}
	for _, name := range names {
		if _, err := strconv.Atoi(name); err != nil && name != "" {
			ports[name] = 0
		}
	}
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		if len(fields) < 2 || !strings.HasSuffix(fields[1], "/tcp") {
			continue
		}
		for name, port := range ports {
			if port == 0 && slices.Contains(fields, name) {
				ports[name], _ = strconv.Atoi(strings.TrimSuffix(fields[1], "/tcp"))
			}
		}
	}
	return ports
}

// startedByNfsdctl allows for the unit's falling back to rpc.nfsd where the kernel does not serve nfsdctl.
func startedByNfsdctl(tree *hosttree.Tree) bool {
	_, err := tree.Resolve("/usr/sbin/nfsdctl")
	if err != nil || !strings.Contains(tree.Value("/lib/systemd/system/nfs-server.service"), "nfsdctl autostart") {
		return false
	}
	// Distributions backport the interface of Linux 6.10, so an older kernel is asked if it can be.
	release := tree.Value("/proc/sys/kernel/osrelease")
	return !packages.Older(release, 6, 10) || tree.Live() && kernelServesNfsdctl()
}
