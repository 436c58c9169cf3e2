package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
)

var errOptionsNeedExport = errors.New("--options is for SERVER:/EXPORT; a path is tested with its own mount's options")

// CheckMountOptions refuses a list of options of which it is not clear what is to be tested.
func CheckMountOptions(list string, port int) error {
	options := nfstext.Options(list)
	for name := range options {
		if strings.ContainsAny(name, " \t") || name[0] == '-' {
			return fmt.Errorf("--options: %q is no option; give what follows mount's -o, such as rdma,vers=4.2", name)
		}
	}
	if version := nfstext.Version(options); !slices.Contains([]string{"", "3", "4", "4.0", "4.1", "4.2"}, version) {
		return fmt.Errorf("--options: the NFS versions are 3, 4, 4.0, 4.1 and 4.2, and not %q", version)
	}
	protocol := nfstext.Protocol(options)
	if !slices.Contains([]string{"", "rdma", "tcp", "udp"}, strings.TrimSuffix(protocol, "6")) {
		return fmt.Errorf("--options: the transports are rdma, rdma6, tcp, tcp6, udp and udp6, and not %q", protocol)
	}
	text, named := options["port"]
	number, err := strconv.ParseUint(text, 10, 16)
	switch {
	case named && err != nil:
		return fmt.Errorf("--options: port=%s is not a port", text)
	case named && port != 0 && int(number) != port:
		return fmt.Errorf("--options has port=%d, and --port is %d; give one of them", number, port)
	}
	return nil
}

// splitServer also takes a server alone for the target: an address, or a name with a colon after it.
func (o *Options) splitServer() (server, export string, ok bool) {
	target := o.Target
	server, export, ok = splitRemote(target)
	if ok || o.VerifyOnly {
		return server, export, ok
	}
	address, err := netip.ParseAddr(strings.Trim(strings.Replace(target, "]:", "]", 1), "[]"))
	if err == nil {
		return address.String(), "", true
	}
	server, ok = strings.CutSuffix(target, ":")
	return server, "", ok && mayBeServer(server)
}

func mayBeServer(name string) bool {
	return name != "" && name[0] != '.' && !strings.ContainsAny(name, ":/[] ")
}

// wantedTarget is SERVER:/EXPORT, or a bare server, with the options that a mount of it would have.
func wantedTarget(ctx context.Context, o *Options, mounts []facts.Mount, server, export string) facts.Target {
	request := facts.MountRequest{Server: server, Export: export, Options: nfstext.Options(o.MountOptions)}
	if o.MountOptions != "" {
		request.Source = facts.Source{Name: "--options", Text: o.MountOptions}
	}
	if nfstext.Protocol(request.Options) == "" {
		request.Options["proto"] = "rdma"
	}
	nfsrdma.ApplyDefaults(o.Root, &request)

	target := facts.Target{Name: o.Target, Server: server, Export: export}
	resolveServer(ctx, &target, nfstext.Protocol(request.Options) == "rdma6")
	if o.MountOptions == "" && export != "" {
		request = *cmp.Or(requestOfMount(&target, mounts), configuredRequest(o.Root, &target), &request)
	}
	want(&target, &request, mounts)
	target.Port = cmp.Or(o.Port, target.Port, DefaultPort)
	return target
}

func mountsExport(m *facts.Mount, target *facts.Target) bool {
	return m.OverRDMA() && m.Address == target.Address && path.Clean(m.Export) == path.Clean(target.Export)
}

// requestOfMount lets a mount of the export outrank the files. The probe takes the version from it by itself.
func requestOfMount(target *facts.Target, mounts []facts.Mount) *facts.MountRequest {
	for i := range mounts {
		if m := &mounts[i]; mountsExport(m, target) {
			return &facts.MountRequest{
				Options: map[string]string{"proto": m.Protocol, "port": strconv.Itoa(nfstext.RDMAPortOf(m))},
			}
		}
	}
	return nil
}

// configuredRequest returns the first entry that would mount the target over RDMA, or nil.
func configuredRequest(root string, target *facts.Target) *facts.MountRequest {
	for _, r := range nfsrdma.RequestsFor(root, target.Export) {
		address, err := netip.ParseAddr(r.Server)
		if r.AsksForRDMA() && (strings.EqualFold(r.Server, target.Server) || err == nil && address == target.Address) {
			return &r
		}
	}
	return nil
}

// want gives a target whose address is known a request's options, version and RDMA port, which may be 0.
func want(target *facts.Target, r *facts.MountRequest, mounts []facts.Mount) {
	wanted := &facts.WantedMount{Options: r.Options, Sources: r.Defaults, MountPoint: r.MountPoint}
	if r.Source.Name != "" {
		wanted.Sources = slices.Concat([]facts.Source{r.Source}, r.Defaults)
	}
	for i := range mounts {
		m := &mounts[i]
		wanted.ServerMounted = wanted.ServerMounted || m.OverRDMA() && m.Address == target.Address
		wanted.ExportMounted = wanted.ExportMounted || mountsExport(m, target)
	}
	target.Wanted, target.Version = wanted, nfstext.Version(r.Options)
	if port, err := strconv.ParseUint(r.Options["port"], 10, 16); err == nil && r.AsksForRDMA() {
		target.Port = int(port)
	}
}
