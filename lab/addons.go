package lab

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	//go:embed addon/siw.sh
	siwScript []byte
	//go:embed addon/ganesha.sh
	ganeshaScript []byte
	//go:embed addon/systemd.sh
	systemdScript []byte
	//go:embed addon/library.sh
	addOnLibrary string
)

// addOn is software that the guests' disk lacks. Its script builds it once, into a file for them to unpack.
type addOn struct {
	name   string
	script []byte
	// forKernel says that it is built for the guests' kernel, whose release the script then gets.
	forKernel bool
}

var (
	softIWARP = &addOn{name: "iwarp", script: siwScript, forKernel: true}
	ganesha   = &addOn{name: "ganesha", script: ganeshaScript}
	systemd   = &addOn{name: "systemd", script: systemdScript}
)

func (l *Lab) install(ctx context.Context, a *addOn) error {
	var args []string
	if a.forKernel {
		release, err := l.Client.Run(ctx, "uname -r")
		if err != nil {
			return err
		}
		args = append(args, strings.TrimSpace(release.Stdout))
	}
	dir, err := cached(a.name, fmt.Append(nil, string(a.script), args), func(dir string) error {
		script := filepath.Join(dir, a.name+".sh")
		if err := os.WriteFile(script, a.script, 0o644); err != nil {
			return err
		}
		_, err := output(exec.CommandContext(ctx, "bash", append([]string{script, dir}, args...)...))
		return err
	})
	if err != nil {
		return fmt.Errorf("%w\nscripts/install-tools lab-%s installs what this build needs", err, a.name)
	}
	files, err := os.ReadFile(filepath.Join(dir, "files.tar"))
	if err != nil {
		return err
	}
	return l.each(func(g *Guest) error {
		if err := g.Put(ctx, "/run/add-on.tar", files, 0o644); err != nil {
			return err
		}
		return g.administer(ctx, "tar -C / --skip-old-files -xf /run/add-on.tar")
	})
}

// AddOnFaults returns the faults that need Soft-iWARP, NFS-Ganesha or systemd. The first to be injected builds that,
// which can take minutes. "iwarp" and "ganesha" make the change and break nothing; those named after them include it.
func AddOnFaults() []Fault {
	return []Fault{{
		Name: "iwarp", Summary: "both guests have Soft-iWARP, siw0, in the place of rxe0",
		needs: softIWARP, inject: steps(unmount, switchToIWARP, mount),
	}, {
		Name: "iwarp-no-listener", Summary: "on iWARP, nfsd listens on TCP only (unmounted)",
		needs: softIWARP, inject: steps(unmount, switchToIWARP, onServer("restart_nfsd")),
		undo: steps(listenAgain, mount),
	}, {
		Name: "iwarp-firewall-drops", Summary: "on iWARP, the server drops TCP port 20049 (unmounted)",
		needs: softIWARP, inject: steps(unmount, switchToIWARP, onServer("drop_packets inet input 'tcp dport 20049'")),
		undo: steps(openFirewalls, mount),
	}, {
		Name: "iwarp-firewall-rejects", Summary: "on iWARP, the server rejects TCP port 20049 by ICMP (unmounted)",
		needs: softIWARP, inject: steps(unmount, switchToIWARP, onServer(`nft 'table inet lab { chain filter {
			type filter hook input priority 0; tcp dport 20049 reject with icmpx admin-prohibited; }; }'`)),
		undo: steps(openFirewalls, mount),
	}, {
		Name: "ganesha", Summary: "NFS-Ganesha serves the export, and the mount is NFSv4.0",
		needs: ganesha, inject: steps(unmount, switchToGanesha("3, 4, nfsrdma"), onClient("mount_export vers=4.0,proto=rdma,port=20049")),
	}, {
		Name: "ganesha-no-listener", Summary: "NFS-Ganesha lacks nfsrdma among its protocols (unmounted)",
		needs: ganesha, inject: steps(unmount, switchToGanesha("3, 4")),
	}, {
		Name: "systemd-client", Summary: "systemd runs on the client",
		needs: systemd, inject: steps(onClient(addOnLibrary + "boot_systemd")),
	}, {
		Name: "systemd-server", Summary: "systemd runs on the server, and starts nfsd as nfs.conf says",
		needs: systemd, inject: steps(unmount, onServer(addOnLibrary+handOverNFSD), mount),
	}, {
		Name: "systemd-server-rebooted", Summary: "after systemd-server: it has booted again (unmounted)",
		needs: systemd, inject: steps(unmount, onServer(addOnLibrary+"halt_systemd; boot_systemd")),
	}}
}

const handOverNFSD = `stop_nfsd; mount -t nfsd nfsd /proc/fs/nfsd
	printf '%s\n' [nfsd] rdma=y rdma-port=20049 threads=4 grace-time=10 >/etc/nfs.conf
	boot_systemd`

// switchToIWARP does nothing the second time, so that one lab can take several of the faults.
var switchToIWARP = onBoth(addOnLibrary + `[ ! -e /sys/class/infiniband/siw0 ] || exit 0
	[ $HOSTNAME = client ] || rpc.nfsd 0
	use_siw
	[ $HOSTNAME = client ] || restart_nfsd --rdma=20049`)

func switchToGanesha(protocols string) step {
	return onServer(addOnLibrary + "[ -e /run/ganesha ] || stop_nfsd; start_ganesha " + Quote(protocols))
}
