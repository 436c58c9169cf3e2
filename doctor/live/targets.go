package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/userfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
	nfsmounts "github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/mounts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/probe"
)

// splitRemote recognises SERVER:/EXPORT. A path with a colon in it is written with a leading "./".
func splitRemote(target string) (server, export string, isRemote bool) {
	if bare, export, found := strings.Cut(target, ":/"); found && !strings.HasPrefix(target, "[") {
		if address, err := netip.ParseAddr(bare); err == nil && address.Is6() {
			return bare, "/" + export, true
		}
	}
	server, export, isRemote = nfstext.SplitSource(target)
	return server, export, isRemote && strings.HasPrefix(export, "/")
}

// chooseTargets turns the user's words into targets, and resolves the paths in o.Verify.
func chooseTargets(ctx context.Context, o *Options, mounts []facts.Mount) ([]facts.Target, error) {
	if server, export, isRemote := o.splitServer(); isRemote {
		if o.Verify.File != "" || o.VerifyOnly {
			return nil, fmt.Errorf("files are read through a mount: give a path on it in place of %s", o.Target)
		}
		return []facts.Target{wantedTarget(ctx, o, mounts, server, export)}, nil
	}
	if o.MountOptions != "" {
		return nil, errOptionsNeedExport
	}
	if o.Target == "" && o.Verify.File == "" {
		return everyTarget(ctx, o, mounts)
	}
	target, err := pathTarget(ctx, o, mounts)
	if errors.Is(err, fs.ErrNotExist) && o.OrServer != "" {
		target = wantedTarget(ctx, o, mounts, o.OrServer, "")
		if target.ResolveError != "" {
			return nil, fmt.Errorf("%w, and %s is no server's name either (%s)", err, o.OrServer, target.ResolveError)
		}
		target.Name, err = o.OrServer, nil
	}
	return []facts.Target{target}, err
}

func everyTarget(ctx context.Context, o *Options, mounts []facts.Mount) ([]facts.Target, error) {
	chosen, err := mountsToTest(mounts, o.PID)
	var targets []facts.Target
	for _, same := range groupRepeated(chosen) {
		target := mountTarget(ctx, o, same[0])
		target.SameMounts = same.otherMountPoints()
		targets = append(targets, target)
	}
	if o.PID != 0 {
		return targets, err
	}
	return append(targets, unmountedTargets(ctx, o, mounts, failedMounts(o.Root)...)...), err
}

func mountTarget(ctx context.Context, o *Options, m *facts.Mount) facts.Target {
	target := facts.Target{
		Name: m.MountPoint, Mount: m, Server: m.Server, Export: m.Export, Address: m.Address, Port: nfstext.RDMAPortOf(m),
	}
	if m.OverRDMA() {
		remotes, _ := nfsmounts.Remotes(m)
		target.Address = remotes[0]
	}
	if m.OverRDMA() || !m.AskedForRDMA() {
		return target
	}
	// It may ride on another mount's TCP connection, and then shows that one's address, where RDMA need not work.
	address, err := netip.ParseAddr(cmp.Or(m.Requested["addr"], m.RequestedServer))
	if err != nil && m.RequestedServer != "" && o.Root == "/" {
		address, err = resolve(ctx, m.RequestedServer, nfstext.Protocol(m.Requested) == "rdma6")
	}
	if err == nil {
		target.Address = address
	}
	return target
}

func pathTarget(ctx context.Context, o *Options, mounts []facts.Mount) (facts.Target, error) {
	asked := cmp.Or(o.Target, o.Verify.File)
	path, at, err := userfile.Locate(o.Root, asked, o.Verify.Create)
	// What lies on a mount that is not there does not exist, and the mount point itself need not.
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		r := unmountedAt(o.Root, cmp.Or(path, asked), at.MountPoint)
		if r == nil && at.FileSystem == "autofs" {
			r = nfsrdma.AutomountAt(o.Root, path)
		}
		switch {
		case r != nil && o.VerifyOnly:
			return facts.Target{}, fmt.Errorf(
				"%s is not mounted, though it is in %s; find out why:  nfsrdma-doctor diagnose %s",
				r.MountPoint, r.Source.Name, diagnosis.Shell(r.MountPoint))
		case r != nil && (r.AsksForRDMA() || at.FileSystem == "autofs"):
			return unmountedTargets(ctx, o, mounts, *r)[0], nil
		}
	}
	if err != nil {
		return facts.Target{}, err
	}
	o.Verify.Path = path
	if o.Verify.File != "" {
		file, fileAt, err := userfile.Locate(o.Root, o.Verify.File, o.Verify.Create)
		if err != nil {
			return facts.Target{}, err
		}
		if fileAt.MountPoint != at.MountPoint && (at.Mount != nil || o.VerifyOnly) {
			return facts.Target{}, fmt.Errorf("%s is not on the mount %s", o.Verify.File, at.MountPoint)
		}
		o.Verify.File = file
	}

	i := slices.IndexFunc(mounts, func(m facts.Mount) bool { return m.MountPoint == at.MountPoint && !m.Covered })
	switch {
	case at.Mount != nil && i >= 0:
		return mountTarget(ctx, o, &mounts[i]), nil
	case at.FileSystem == "autofs":
		return facts.Target{}, fmt.Errorf("%s is an automount that is not mounted now, and no map in a plain file has an "+
			"NFS entry for it; give SERVER:/EXPORT to test it unmounted", asked)
	case o.VerifyOnly:
		return facts.Target{Name: path}, nil
	}
	return facts.Target{}, fmt.Errorf("%s is on %s, not on an NFS mount; if the mount failed, give SERVER:/EXPORT",
		asked, at.FileSystem)
}

func remoteTarget(ctx context.Context, o *Options, server, export string) facts.Target {
	target := facts.Target{Name: o.Target, Server: server, Export: export, Port: cmp.Or(o.Port, DefaultPort)}
	resolveServer(ctx, &target, false)
	return target
}

func resolveServer(ctx context.Context, target *facts.Target, ipv6 bool) {
	address, err := resolve(ctx, target.Server, ipv6)
	if err != nil {
		target.ResolveError = err.Error()
	}
	target.Address = address
}

// resolve finds a server's address. Of several it takes IPv4 first, as "mount -o rdma" does,
// unless ipv6 is set.
func resolve(ctx context.Context, server string, ipv6 bool) (netip.Addr, error) {
	if address, err := netip.ParseAddr(server); err == nil {
		return address.Unmap(), nil
	}
	ctx, cancel := context.WithTimeout(ctx, min(5*time.Second, timeLeft(ctx)/2))
	defer cancel()
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", server)
	if err != nil {
		return netip.Addr{}, errors.New(probe.DescribeLookupError(ctx, err))
	}
	first := max(0, slices.IndexFunc(addresses, func(a netip.Addr) bool { return a.Unmap().Is6() == ipv6 }))
	return addresses[first].Unmap(), nil
}
