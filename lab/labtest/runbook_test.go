//go:build lab && addons

package labtest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// cure is a fault of the runbook, and what an admin does beside pasting each command of its report.
type cure struct {
	name string
	// faults are the catalogue's, and server and client are scripts that follow them.
	faults         string
	server, client string

	// command shows the fault, on the client unless onServer is set. Afterwards it must end with OK.
	command  string
	onServer bool
	code     string

	// byHand has a script for each step that holds these words and asks for an edit. It precedes the step's command.
	byHand map[string]string
	// leave matches the steps that offer another way, or whose "if" does not hold.
	leave string
	// last is a script for the client, where the steps end with "mount again".
	last string
	// mend names a fault that stands for something outside the hosts, and is undone in place of a repair.
	mend string
}

const (
	diagnoseMount  = "diagnose " + lab.Mount
	diagnoseFile   = diagnoseMount + " --file " + lab.BigFile
	diagnoseExport = "diagnose " + lab.Export
	diagnoseClient = "diagnose --client " + lab.ClientIP
	mountAgain     = "umount /mnt/ib || true; while grep -q ^v /proc/fs/nfsfs/servers; do sleep 0.2; done; " +
		"mount -t nfs -o vers=4.2,proto=rdma,port=20049 " + lab.Export + " /mnt/ib"
	forgetRDMA  = "nfsconf --unset nfsd rdma; nfsconf --unset nfsd rdma-port; "
	setDomain   = "sed -i 's/^#* *Domain.*/Domain = storage.example/' /etc/idmapd.conf"
	admitClient = "sed -i s/192.0.2.99/192.0.2.2/ /etc/exports"
)

var cures = []cure{
	// The mount fails
	{
		name: "fails-module", faults: "rpcrdma-not-loaded", client: "echo install rpcrdma /bin/false >/etc/modprobe.d/no.conf",
		command: diagnoseExport, code: "modules.rpcrdma-missing",
		byHand: map[string]string{"/etc/modprobe.d/no.conf": "rm /etc/modprobe.d/no.conf"},
	},
	{name: "fails-device", faults: "no-rdma-device", command: diagnoseExport, code: "adapter.no-device"},
	{name: "fails-route", faults: "route-not-rdma", command: diagnoseExport, code: "network.route-not-rdma"},
	{name: "fails-listener", faults: "no-listener", command: diagnoseExport, code: "rpc.no-listener", leave: "is empty"},
	{name: "fails-firewall", faults: "client-firewall", command: diagnoseExport, code: "network.firewall"},
	{name: "fails-arp", faults: "arp-static-wrong", command: diagnoseExport, code: "network.wrong-neighbour"},
	{
		name: "fails-denied", faults: "export-denied", command: diagnoseExport, code: "nfs.export-denied",
		byHand: map[string]string{"Add 192.0.2.2": admitClient},
	},
	{name: "fails-shares-tcp", faults: "rdma-mount-rides-tcp", command: diagnoseMount, code: "nfs.shares-tcp"},

	// It hangs
	{name: "hangs-link", faults: "link-down", command: diagnoseMount, code: "port.down"},
	{
		// On Linux 6.1 the old connection hangs at its next large read, dd's too. That report says to mount again.
		name: "hangs-cable", faults: "cable-pulled", command: diagnoseMount, code: "port.down", mend: "cable-pulled",
		last: mountAgain,
	},
	{name: "hangs-server", faults: "server-down", command: diagnoseMount, code: "network.server-unreachable", mend: "server-down"},
	{
		name: "hangs-mtu", faults: "mtu-switch-small", command: diagnoseMount, code: "network.path-mtu",
		byHand: map[string]string{"Or unmount": "umount /mnt/ib"}, last: mountAgain,
	},
	{name: "hangs-filter", faults: "firewall-4791-mounted", command: diagnoseMount, code: "traffic.no-answer"},
	{name: "hangs-nfsd", faults: "systemd-server", server: "rpc.nfsd 0", command: diagnoseMount, code: "rpc.nfsd-down", leave: "If no line"},
	{name: "hangs-frozen", faults: "export-frozen", command: diagnoseMount, code: "data.frozen"},

	// Large files give I/O errors
	{
		name: "errors-client", faults: "client-read-eio", command: "verify " + lab.BigFile,
		code: "rpc.client-read-error", mend: "client-read-eio",
	},
	{
		name: "errors-disk", faults: "server-disk-eio", command: "verify " + lab.BigFile,
		code: "data.server-io-error", mend: "server-disk-eio",
	},
	{
		name: "errors-checksum", faults: "server-disk-corrupt", command: "verify /mnt/ib/big --checksum /mnt/ib/big.sha256",
		code: "data.checksum-mismatch", mend: "server-disk-corrupt",
	},

	// Permission denied, stale handles, locks and owners
	{
		name: "denied-root", faults: "root-squash", server: "chmod 600 /export/big", client: mountAgain,
		command: diagnoseFile, code: "nfs.permission-denied",
		byHand: map[string]string{"no_root_squash": "sed -i s/root_squash/no_root_squash/ /etc/exports"},
	},
	{
		name: "stale", faults: "stale-handle", command: diagnoseMount, code: "nfs.export-missing",
		byHand: map[string]string{"directory exists": "mkdir /export/gone"}, last: mountAgain,
	},
	{
		name: "locks", faults: "systemd-server", server: "systemctl stop rpc-statd",
		client:  "umount /mnt/ib; mount -t nfs -o vers=3,proto=rdma,port=20049 " + lab.Export + " /mnt/ib",
		command: diagnoseMount, code: "nfs.lock-service",
	},
	{
		name: "nobody", faults: "systemd-server",
		server: `echo N >/sys/module/nfsd/parameters/nfs4_disable_idmapping
			` + setDomain + "; systemctl restart nfs-idmapd || journalctl -u nfs-idmapd",
		client: mountAgain, command: diagnoseMount + "/tester", code: "nfs.id-mapping",
		byHand: map[string]string{"Set Domain": setDomain},
	},

	// It is slow
	{name: "slow-tcp", faults: "tcp-mount", command: diagnoseMount, code: "nfs.tcp-mount"},
	{name: "slow-rsize", faults: "tiny-rsize", command: diagnoseMount, code: "nfs.small-rsize"},
	{
		name: "slow-read-ahead", client: "echo 4 >/sys/class/bdi/$(mountpoint -d /mnt/ib)/read_ahead_kb",
		command: diagnoseFile, code: "nfs.small-read-ahead",
	},
	{
		name: "slow-credits", server: "sysctl sunrpc.svc_rdma.max_requests=4", client: mountAgain,
		command: diagnoseFile, code: "rpc.few-credits", last: mountAgain,
	},

	// One client complains
	{
		name: "client-denied", faults: "export-denied", onServer: true, command: diagnoseClient, code: "nfs.export-denied",
		byHand: map[string]string{"add 192.0.2.2": admitClient},
	},
	{
		name: "client-unapplied", faults: "export-denied", server: "sleep 2; " + admitClient,
		onServer: true, command: diagnoseClient, code: "nfs.exports-not-applied",
	},
	{
		name: "client-mountd", faults: "systemd-server", server: "pkill -KILL --exact rpc.mountd",
		onServer: true, command: diagnoseClient, code: "nfs.export-failed",
	},
	{name: "client-firewall", faults: "firewall-4791", onServer: true, command: diagnoseClient, code: "network.firewall"},

	// Accepting a new installation
	{
		name: "accept-restart", faults: "systemd-server", server: "mkdir -p /etc/nfs.conf.d; printf '[nfsd]\\nrdma=n\\n' >/etc/nfs.conf.d/a.conf",
		onServer: true, command: "diagnose", code: "rpc.server-not-persistent",
	},
	{
		name: "accept-open", server: "echo '/export 192.0.2.0/24 (rw,fsid=1,no_subtree_check)' >/etc/exports; exportfs -r",
		onServer: true, command: "diagnose", code: "nfs.export-open",
		byHand: map[string]string{"Remove the space": "sed -i 's/ (/(/' /etc/exports"},
	},
}

// TestRunbook pastes the commands of each report, and sees that they cure the fault.
func TestRunbook(t *testing.T) {
	t.Parallel()
	for _, c := range cures {
		t.Run(c.name, func(t *testing.T) {
			l := New(t, strings.Fields(c.faults)...)
			l.Server.Must(t, c.server)
			l.Client.Must(t, c.client)
			g := l.Client
			if c.onServer {
				g = l.Server
			}
			o := g.Doctor(t, strings.Fields(c.command)...)
			if string(o.Verdict.Code) != c.code {
				t.Errorf("want %s, got\n%s", c.code, o)
			}
			c.follow(t, l, g, o)
			if c.mend != "" {
				l.Undo(t, c.mend)
			}
			l.Client.Must(t, c.last)
			wantCured(t, g, strings.Fields(c.command)...)
		})
	}
}

// follow takes the steps of the root cause, which g has reported.
func (c cure) follow(t *testing.T, l *Lab, g Guest, o Outcome) {
	t.Helper()
	if o.Verdict.Code == "" {
		return
	}
	t.Log(o.Verdict.Summary)
	hosts := map[diagnosis.Side][]Guest{
		"": {g}, diagnosis.Client: {l.Client}, diagnosis.Server: {l.Server}, diagnosis.Both: {l.Client, l.Server},
	}
	for _, step := range o.Findings[0].Steps {
		t.Log(step)
		if c.leave != "" && regexp.MustCompile(c.leave).MatchString(step.Text) {
			continue
		}
		for _, host := range hosts[step.Host] {
			for words, script := range c.byHand {
				if strings.Contains(step.Text, words) {
					host.Must(t, script)
				}
			}
			c.paste(t, l, host, step.Command)
		}
	}
}

var placeholder = regexp.MustCompile(`\b(SERVER|EXPORT|MOUNT|INTERFACE|FILE|DIRECTORY|ADDRESS|OPTIONS)\b`)

// paste lets a command fail, as one that only looks often does. Where it asks the server, that report is followed too.
func (c cure) paste(t *testing.T, l *Lab, g Guest, command string) {
	t.Helper()
	switch args, asksServer := strings.CutPrefix(command, productName+" diagnose --client "); {
	case command == "":
	case placeholder.MatchString(command):
		t.Errorf("this cannot be pasted: %s", command)
	case asksServer:
		c.follow(t, l, g, g.Diagnose(t, "--client", args))
	default:
		result := g.Run(t, command)
		t.Logf("  %s: status %d %.300s", g.guest.Name, result.Status, result.Stderr)
	}
}

// wantCured allows for a mount that is still reconnecting, and for an emulated guest's being slow.
func wantCured(t *testing.T, g Guest, args ...string) Outcome {
	t.Helper()
	const tries = 3
	var o Outcome
	for range tries {
		if o = g.Doctor(t, args...); o.Verdict.Status == diagnosis.StatusOK {
			return o
		}
		t.Logf("not yet: %s", o.Verdict.Summary)
	}
	t.Fatalf("it is not cured:\n%s", o)
	return o
}

// TestRunbookBringUp sets a bare host up by its report, reboots it, and mounts as the client's report says.
func TestRunbookBringUp(t *testing.T) {
	l := New(t, "systemd-server")
	l.Client.Must(t, "umount "+lab.Mount)
	l.Server.Must(t, forgetRDMA+"systemctl disable --now nfs-server; : >/etc/exports; exportfs -r")
	l.Server.Eventually(t, "modprobe --remove rpcrdma")

	for _, step := range wantCured(t, l.Server, "diagnose").NextSteps {
		t.Log(step)
		if step.Host != diagnosis.Client && !strings.HasPrefix(step.Command, productName) {
			l.Server.Must(t, step.Command)
		}
	}
	l.Server.Must(t, "rdma link delete rxe0")
	l.Inject(t, "systemd-server-rebooted")
	l.Server.Must(t, "grep rdma /proc/fs/nfsd/portlist; chmod 666 /dev/infiniband/*")
	wantCured(t, l.Server, "diagnose")

	const folder = "/srv/nfs/it's #1"
	l.Server.Must(t, "mkdir "+lab.Quote(folder))
	wantMountable(t, l, lab.ServerIP+":/srv/nfs")
	wantMountable(t, l, lab.ServerIP+":"+folder, "--options", "vers=3,nconnect=2")
}

func TestRunbookMountOverIPv6(t *testing.T) {
	l := New(t)
	l.Client.Must(t, "umount "+lab.Mount)
	wantMountable(t, l, "["+lab.ServerIPv6+"]:/export")
	wantMountable(t, l, "server6:/export", "--options", "vers=3")
}

// wantMountable mounts an export by its report's command, and then by its line for fstab.
func wantMountable(t *testing.T, l *Lab, args ...string) {
	t.Helper()
	const overRDMA = "findmnt -t nfs,nfs4 | grep proto=rdma; umount -a -t nfs,nfs4"
	for _, step := range wantCured(t, l.Client, append([]string{"diagnose"}, args...)...).NextSteps {
		t.Log(step)
		l.Client.Must(t, step.Command)
	}
	l.Client.Must(t, overRDMA+"; mount -a; "+overRDMA+"; : >/etc/fstab")
}
