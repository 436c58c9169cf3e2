//go:build lab && catalogue

package labtest

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// symptoms holds, for each fault, a script that succeeds on the client when the fault has taken hold.
var symptoms = map[string]string{
	"healthy":                 `carries_data`,
	"healthy-spare-port-down": `says 'rxe1/1 state DOWN' rdma link; carries_data`,
	"healthy-bond":            `says 'rxe0/1 state ACTIVE.*bond0' rdma link; says 'Active Slave: eth0' cat /proc/net/bonding/bond0; carries_data`,
	"healthy-vlan":            `says 'dev eth0.100' ip route get 192.0.2.1; carries_data`,
	"healthy-ipv6":            `says 'proto=rdma6.*addr=2001:db8::1' findmnt -no OPTIONS /mnt/ib; carries_data`,
	"healthy-sshd":            `says '^server$' ssh server hostname`,
	"mtu-client-small":        `says 'active_mtu:\s+1024' ibv_devinfo; carries_data`,

	"no-rdma-device":     `[ -z "$(rdma link)" ]; says 'Protocol error' "${mount_rdma[@]}"; serves_tcp`,
	"rpcrdma-missing":    `says 'incorrect mount option' "${mount_rdma[@]}"; [ ! -e /sys/module/rpcrdma ]`,
	"rpcrdma-not-loaded": `[ ! -e /sys/module/rpcrdma ]; modinfo -n rpcrdma`,
	"user-verbs-missing": `says 'No IB devices' ibv_devinfo; carries_data`,
	"provider-missing":   `says 'No IB devices' ibv_devinfo; [ -c /dev/infiniband/uverbs0 ]; carries_data`,
	"memlock-small":      `[ $(ulimit -l) = 64 ]; says "Couldn't register MR" timeout 20 ibv_rc_pingpong -d rxe0 -g 1 -s 1048576`,
	"link-down":          `says 'state DOWN' rdma link; says unreachable pings; hangs "${read_direct[@]}"`,
	"cable-pulled":       `says NO-CARRIER ip link show eth0; says 'state DOWN' rdma link; hangs "${read_direct[@]}"`,
	"link-drops-5s":      `[ $(</sys/class/net/eth0/carrier_down_count) -gt 0 ]; until pings; do :; done; carries_data`,

	"route-not-rdma":        `says 'ACTIVE.*storage0' rdma link; pings; says 'Protocol error' "${mount_rdma[@]}"`,
	"bond-slave-not-rdma":   `says 'ACTIVE.*standby0' rdma link; pings; says 'Protocol error' "${mount_rdma[@]}"`,
	"server-down":           `says ACTIVE rdma link; not pings; hangs "${read_direct[@]}"`,
	"mtu-server-small":      `pings -M do -s 4200; "${read_direct[@]}" bs=1K; hangs "${read_direct[@]}" bs=2K`,
	"mtu-switch-small":      `not pings -M do -s 4200; "${read_direct[@]}" bs=1K; hangs "${read_direct[@]}" bs=2K`,
	"mtu-router-small":      `says 'From 192.0.2.254' pings -t 1; not pings -M do -s 4200; hangs "${read_direct[@]}" bs=2K`,
	"firewall-4791":         `serves_tcp; hangs rping -c -a 192.0.2.1 -p 20049`,
	"firewall-4791-mounted": `serves_tcp; hangs "${read_direct[@]}"`,
	"client-firewall":       `serves_tcp; hangs rping -c -a 192.0.2.1 -p 20049`,
	"arp-static-wrong":      `says ACTIVE rdma link; not pings`,
	"firewall-tcp":          `hangs rpcinfo -T tcp 192.0.2.1 nfs 3; carries_data`,
	"packet-loss":           `says ' [1-9][0-9]?(\.[0-9]+)?% packet loss' ping -q -c 200 -i 0.005 -W 1 192.0.2.1`,
	"server-no-rdma-device": `serves_tcp; hangs rping -c -a 192.0.2.1 -p 20049`,

	"no-listener":          `serves_tcp; says 'REJECTED, error 8' rping -c -a 192.0.2.1 -p 20049`,
	"listener-other-port":  `says 'REJECTED, error 8' rping -c -a 192.0.2.1 -p 20049; "${mount_rdma[@]/20049/20050}"; carries_data`,
	"nfsd-stopped":         `pings; not serves_tcp; hangs "${read_direct[@]}"`,
	"client-read-eio":      `says 'Input/output error' "${read_direct[@]}"; cat /mnt/ib/small`,
	"tcp-mount":            `says proto=tcp findmnt -no OPTIONS /mnt/ib; not mountpoint /mnt/tcp`,
	"rdma-mount-rides-tcp": `says proto=tcp findmnt -no OPTIONS /mnt/ib; mountpoint /mnt/tcp`,
	"tiny-rsize":           `says 'rsize=1024,wsize=1024.*proto=rdma' findmnt -no OPTIONS /mnt/ib`,
	"export-denied":        `says 'access denied by server' "${mount_rdma[@]}"`,
	"export-read-only":     `says '^rw' findmnt -no OPTIONS /mnt/ib; says 'Read-only file system' "${write_direct[@]}"`,
	"root-squash":          `"${read_direct[@]}"; says 'Permission denied' "${write_direct[@]}"`,
	"stale-handle":         `says 'Stale file handle' stat --cached=never /mnt/ib`,

	"export-full":         `"${read_direct[@]}"; says 'No space left' "${write_direct[@]}" bs=4K`,
	"export-frozen":       `cat /mnt/ib/small; hangs mkdir /mnt/ib/new`,
	"server-disk-eio":     `"${read_direct[@]}" bs=4K skip=1023; says 'Input/output error' "${read_direct[@]}" bs=4K skip=1024`,
	"server-disk-corrupt": `cd /mnt/ib; says 'big: FAILED$' sha256sum --check big.sha256`,
}

func TestFaultsBiteAndAreUndone(t *testing.T) {
	t.Parallel()
	for _, fault := range lab.Faults() {
		t.Run(fault.Name, func(t *testing.T) {
			t.Parallel()
			symptom, known := symptoms[fault.Name]
			if !known {
				t.Fatal("the fault has no symptom to test")
			}
			l := StartBare(t, lab.DefaultKernel())
			l.Inject(t, fault.Name)
			l.Client.Must(t, observations+"set -x\n"+symptom)
			if fault.CanUndo() {
				l.Undo(t, fault.Name)
				l.Client.Must(t, observations+"set -x; carries_data")
			}
		})
	}
}
