package observe

import (
	"bytes"
	"compress/gzip"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
)

// coreModules are looked for whether or not they are loaded. Up to Linux 3.16 rpcrdma was two
// modules, xprtrdma and svcrdma.
var coreModules = []string{
	"rpcrdma", "xprtrdma", "svcrdma", "ib_core", "rdma_cm", "ib_uverbs", "rdma_ucm", "ib_ipoib", "mlx_compat",
}

func (o *observer) modules() {
	system := o.host.System
	o.host.Modules, _ = attempt(o, diagnosis.Modules, "kernel modules", func(root hostfs.Dir) *facts.Modules {
		return readModules(root, system)
	})
}

func readModules(root hostfs.Dir, system facts.System) *facts.Modules {
	list, err := root.Read("proc/modules")
	// A kernel without module support has no /proc/modules, and lists what is built in here.
	if err != nil && !root.Has("sys/module") {
		return nil
	}
	loaded := parseLoaded(list)
	store := openStore(root, system)
	modules := &facts.Modules{
		ByName: map[string]facts.Module{}, Complete: err == nil,
		Source: root.Source("proc/modules", strconv.Itoa(len(loaded))+" modules are loaded"),
	}
	sysModule := root.Sub("sys/module")
	for _, name := range slices.Concat(coreModules, drivers.Modules()) {
		module := store.find(name)
		if running, ok := loaded[name]; ok {
			running.File = module.File
			module = running
			module.Version = sysModule.Sub(name).Text("version")
		} else if sysModule.Has(name) {
			module = facts.Module{State: facts.ModuleBuiltIn, Source: sysModule.Source(name, "exists")}
			if sysModule.Sub(name).Has("initstate") {
				module.State = facts.ModuleLoaded
			}
		}
		if name == "rpcrdma" && module.State == facts.ModuleLoadable {
			module.Forbidden = forbidden(root, name)
			if module.OutOfTree {
				module.Description = description(root, module.File)
			}
		}
		if module.State != facts.ModuleNotLoaded || modules.Complete {
			modules.ByName[name] = module
		}
	}
	return modules
}

// parseLoaded reads lines such as "rdma_cm 122880 2 rpcrdma,rdma_ucm, Live 0x0000000000000000 (OE)".
func parseLoaded(list string) map[string]facts.Module {
	loaded := map[string]facts.Module{}
	for line := range strings.Lines(list) {
		fields := strings.Fields(line)
		if len(fields) < 4 {
			continue
		}
		taint := fields[len(fields)-1]
		module := facts.Module{
			State:     facts.ModuleLoaded,
			UsedBy:    strings.FieldsFunc(strings.TrimPrefix(fields[3], "-"), func(r rune) bool { return r == ',' }),
			OutOfTree: strings.HasPrefix(taint, "(") && strings.Contains(taint, "O"),
			// The load address, which follows, would tell a reader of the report where the kernel lies.
			Source: facts.Source{Name: "/proc/modules", Text: strings.Join(fields[:4], " ")},
		}
		module.Size, _ = strconv.Atoi(fields[1])
		loaded[fields[0]] = module
	}
	return loaded
}

// moduleStore is /lib/modules/RELEASE.
type moduleStore struct {
	dir hostfs.Dir
	// files and builtIn map a module's name to its path in modules.dep and modules.builtin.
	files, builtIn map[string]string
	// whole is false for a copy that holds the indexes without the modules.
	whole bool
	// gone is set when the store has other kernels' modules and none for this one.
	gone bool
}

func openStore(root hostfs.Dir, system facts.System) moduleStore {
	release := system.Kernel
	if release == "" {
		return moduleStore{}
	}
	all := root.Sub("lib/modules")
	dir := all.Sub(release)
	return moduleStore{
		dir: dir, files: parseIndex(dir.Text("modules.dep")), builtIn: parseIndex(dir.Text("modules.builtin")),
		whole: root.Live() || dir.Has("kernel"),
		// The kernel loads its modules from the host's files, whatever a container's image holds.
		gone: root.Live() && (system.Container == nil || !*system.Container) && len(all.Names()) > 0 &&
			!all.Has(release),
	}
}

func parseIndex(index string) map[string]string {
	files := map[string]string{}
	for line := range strings.Lines(index) {
		file, _, _ := strings.Cut(strings.TrimSpace(line), ":")
		name, _, _ := strings.Cut(path.Base(file), ".ko")
		files[strings.ReplaceAll(name, "-", "_")] = file
	}
	return files
}

func (s moduleStore) find(name string) facts.Module {
	file := s.files[name]
	if path.IsAbs(file) { // as module-init-tools wrote it
		file = strings.TrimPrefix(file, s.dir.Path("")+"/")
	}
	switch {
	case s.builtIn[name] != "":
		return facts.Module{State: facts.ModuleBuiltIn, Source: s.dir.Source("modules.builtin", s.builtIn[name])}
	case s.gone:
		return facts.Module{
			State:  facts.ModuleMissing,
			Source: s.dir.Source("", "does not exist: the running kernel's modules were removed"),
		}
	case len(s.files) == 0:
		return facts.Module{State: facts.ModuleNotLoaded}
	case file == "":
		return facts.Module{State: facts.ModuleMissing, Source: s.dir.Source("modules.dep", "does not list "+name)}
	case s.whole && !s.dir.Has(file):
		return facts.Module{
			State: facts.ModuleMissing, Source: s.dir.Source(file, "is listed in modules.dep and does not exist"),
		}
	}
	return facts.Module{
		State: facts.ModuleLoadable, File: s.dir.Path(file), OutOfTree: !strings.HasPrefix(file, "kernel/"),
		Source: s.dir.Source("modules.dep", file),
	}
}

// forbidden finds a setting that defeats loading on demand. "blacklist" does not: the client asks
// for the module by its own name, and a blacklist stops only aliases.
func forbidden(root hostfs.Dir, name string) *facts.Source {
	const disabled = "proc/sys/kernel/modules_disabled"
	if root.Text(disabled) == "1" {
		return new(root.Source(disabled, "1"))
	}
	for option := range strings.FieldsSeq(root.Text("proc/cmdline")) {
		list, ok := strings.CutPrefix(option, "module_blacklist=")
		if ok && slices.Contains(strings.Split(list, ","), name) {
			return new(root.Source("proc/cmdline", option))
		}
	}
	for _, directory := range []string{"etc/modprobe.d", "run/modprobe.d", "lib/modprobe.d"} {
		dir := root.Sub(directory)
		for _, file := range dir.Names() {
			if !strings.HasSuffix(file, ".conf") {
				continue
			}
			for line := range strings.Lines(dir.Text(file)) {
				f := strings.Fields(line)
				if len(f) == 3 && f[0] == "install" && f[1] == name &&
					slices.Contains([]string{"true", "false"}, path.Base(f[2])) {
					return new(dir.Source(file, strings.Join(f, " ")))
				}
			}
		}
	}
	return nil
}

// description returns what a module's file says of itself, as modinfo would.
func description(root hostfs.Dir, file string) string {
	const largestWindow = 128 << 20
	content, err := root.Bytes(file)
	var module io.Reader = bytes.NewReader(content)
	switch path.Ext(file) {
	case ".gz":
		module, err = gzip.NewReader(module)
	case ".xz":
		module, err = xz.NewReader(module, largestWindow)
	case ".zst":
		module, err = zstd.NewReader(module, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	}
	if err != nil {
		return ""
	}
	const enough = 1 << 20 // a stub is far smaller, and only its description matters
	start, _ := io.ReadAll(io.LimitReader(module, enough))
	_, text, _ := bytes.Cut(start, []byte("description="))
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text[:min(len(text), 200)])
}
