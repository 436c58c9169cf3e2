package lab

import "time"

// A summary ends in "(unmounted)" where the fault leaves the client without a mount, because none could be made.

var harmless = []Fault{{
	Name: "healthy", Summary: "nothing is changed",
	undo: steps(),
}, {
	Name: "healthy-spare-port-down", Summary: "the client has a second RDMA device, rxe1, that is down and unused",
	inject: steps(onClient("add_dummy spare0; add_rxe spare0 rxe1")),
	undo:   steps(onClient("rdma link delete rxe1; ip link delete spare0")),
}, {
	Name: "healthy-bond", Summary: "the client's rxe0 is on bond0, of eth0 (active) and standby0",
	inject: steps(unmount, onClient(makeBond+"add_rxe bond0"), mount),
}, {
	Name: "healthy-vlan", Summary: "both guests have their addresses on eth0.100, a VLAN above rxe0's eth0",
	inject: steps(unmount, onBoth(`ip address flush dev eth0 scope global
		ip link add link eth0 name eth0.100 type vlan id 100; address_on eth0.100`), mount),
	undo: steps(unmount, onBoth("ip link delete eth0.100; address_on eth0"), mount),
}, {
	Name: "healthy-ipv6", Summary: "the mount is of [2001:db8::1]:/export",
	inject: steps(unmount, onClient("mount -t nfs -o vers=4.2,proto=rdma6,port=20049 '["+ServerIPv6+"]:/export' "+Mount)),
	undo:   steps(remount),
}, {
	Name: "healthy-sshd", Summary: "root can ssh from either guest to both",
	inject: steps(onBoth("/usr/sbin/sshd; eventually test -s /run/sshd.pid")),
	undo:   steps(onBoth("kill $(</run/sshd.pid)")),
}, {
	Name: "mtu-client-small", Summary: "the client's MTU is 1500 and the server's 9000, which works",
	inject: steps(unmount, onClient("ip link set eth0 mtu 1500"), mount),
	undo:   steps(unmount, onClient("ip link set eth0 mtu 9000"), mount),
}}

const makeBond = `rdma link delete rxe0; ip address flush dev eth0; ip link set eth0 down
	modprobe bonding max_bonds=0; ip link add bond0 mtu 9000 type bond mode active-backup miimon 100
	add_dummy standby0; ip link set eth0 master bond0; ip link set standby0 master bond0; address_on bond0
	ip link set bond0 type bond active_slave eth0
	`

var hostFaults = []Fault{{
	Name: "no-rdma-device", Summary: "the client has neither an RDMA device nor its driver (unmounted)",
	inject: steps(unmount, onClient("rdma link delete rxe0; eventually rmmod rdma_rxe")),
	undo:   steps(onClient("modprobe rdma_rxe; add_rxe eth0"), mount),
}, {
	Name: "rpcrdma-missing", Summary: "the client's rpcrdma module is unloaded and its file is gone (unmounted)",
	inject: steps(unmount, onClient(`eventually rmmod rpcrdma; mv "$(modinfo -n rpcrdma)" /root/rpcrdma.hidden`)),
	undo:   steps(onClient("insmod /root/rpcrdma.hidden"), mount),
}, {
	Name: "rpcrdma-not-loaded", Summary: "the client's rpcrdma module is unloaded, but a mount would load it (unmounted)",
	inject: steps(unmount, onClient("eventually rmmod rpcrdma")),
	undo:   steps(mount),
}, {
	Name: "user-verbs-missing", Summary: "the client lacks rdma_ucm and /dev/infiniband, which the mount does not need",
	inject: steps(onClient("rmmod rdma_ucm; rm -r /dev/infiniband")),
}, {
	Name: "provider-missing", Summary: "the client's libibverbs has no provider for rxe",
	inject: steps(onClient("mv /etc/libibverbs.d/rxe.driver /usr/lib/*/libibverbs/librxe-* /root/")),
}, {
	Name: "memlock-small", Summary: "commands on the client can lock 64 KiB, and root has no CAP_IPC_LOCK",
	inject: steps(wrapClient("memlock", "prlimit", "--memlock=65536", "setpriv", "--bounding-set=-ipc_lock")),
	undo:   steps(wrapClient("memlock")),
}, {
	Name: "link-down", Summary: "the client's eth0 is set down under the mount",
	inject: steps(onClient("ip link set eth0 down")),
	// No undo: a mount that sent something meanwhile stays hung over Soft-RoCE. cable-pulled recovers.
}, {
	Name: "cable-pulled", Summary: "the client's eth0 loses its carrier under the mount",
	inject: steps(clientCarrier(false)),
	undo:   steps(clientCarrier(true)),
}, {
	Name: "link-drops-5s", Summary: "the client's eth0 loses its carrier now, and has it back five seconds later",
	inject: steps(clientCarrier(false), plugClientInAfter(5*time.Second)),
	undo:   steps(clientCarrier(true)),
}}

var (
	openFirewalls = onBoth("nft flush ruleset")
	// virtio takes in frames of any size, which real adapters and switches do not.
	dropJumboFrames = onBoth("drop_packets netdev 'ingress device eth0' 'meta length > 1500'")
)

var networkFaults = []Fault{{
	Name: "route-not-rdma", Summary: "the route to the server leaves by eth0, and rxe0 is on storage0 (unmounted)",
	inject: steps(unmount, onClient(`rdma link delete rxe0; add_dummy storage0
		ip address add 198.51.100.2/24 dev storage0; ip link set storage0 up; add_rxe storage0`)),
	undo: steps(onClient("rdma link delete rxe0; ip link delete storage0; add_rxe eth0"), mount),
}, {
	Name: "bond-slave-not-rdma", Summary: "bond0's active slave is eth0, and rxe0 is on its other slave, standby0 (unmounted)",
	inject: steps(unmount, onClient(makeBond+"add_rxe standby0")),
}, {
	Name: "server-down", Summary: "the server answers no packet, under the mount",
	// Setting its link down would break its Soft-RoCE for good on 6.12.
	inject: steps(onServer("drop_packets netdev 'ingress device eth0' ''")),
	undo:   steps(openFirewalls),
}, {
	Name: "mtu-server-small", Summary: "the server's MTU is 1500 and the client's 9000: large reads hang",
	inject: steps(unmount, onServer("ip link set eth0 mtu 1500"), mount),
	// No undo: on 6.1 a read that was lost leaves the connection stuck, whatever the MTU is afterwards.
}, {
	Name: "mtu-switch-small", Summary: "both MTUs are 9000, but the path drops frames over 1500 bytes",
	inject: steps(dropJumboFrames),
	undo:   steps(openFirewalls),
}, {
	Name: "firewall-4791", Summary: "the server drops RoCE v2, which is UDP port 4791 (unmounted)",
	inject: steps(unmount, onServer("drop_packets inet input 'udp dport 4791'")),
	undo:   steps(openFirewalls, mount),
}, {
	Name: "firewall-4791-mounted", Summary: "the server drops RoCE v2 under the mount",
	inject: steps(onServer("drop_packets inet input 'udp dport 4791'")),
	undo:   steps(openFirewalls),
}, {
	Name: "client-firewall", Summary: "the client admits no new connection, which RoCE's answers are (unmounted)",
	inject: steps(unmount, onClient("drop_packets inet input 'iifname eth0 ct state new'")),
	undo:   steps(openFirewalls, mount),
}, {
	Name: "arp-static-wrong", Summary: "the client has a permanent ARP entry for the server with a wrong address (unmounted)",
	inject: steps(unmount, onClient("ip neigh replace "+ServerIP+" lladdr 52:54:00:00:00:99 nud permanent dev eth0")),
	undo:   steps(onClient("ip neigh del "+ServerIP+" dev eth0"), mount),
}, {
	Name: "firewall-tcp", Summary: "the server drops TCP, which the mount does not need",
	inject: steps(onServer("drop_packets inet input 'iifname != lo meta l4proto tcp'")),
	undo:   steps(openFirewalls),
}, {
	Name: "packet-loss", Summary: "one packet in twenty is lost, in each direction",
	inject: steps(onBoth("tc qdisc add dev eth0 root netem limit 100000 loss 5%")),
	undo:   steps(onBoth("tc qdisc delete dev eth0 root")),
}, {
	Name: "server-no-rdma-device", Summary: "the server has no RDMA device, and serves TCP (unmounted)",
	inject: steps(unmount, onServer("rpc.nfsd 0; rdma link delete rxe0; restart_nfsd --rdma=20049")),
	undo:   steps(unmount, onServer("add_rxe eth0"), listenAgain, mount),
}}

var (
	listenAgain = onServer("restart_nfsd --rdma=20049")
	exportAgain = onServer("export_with rw,no_root_squash")
)

var serviceFaults = []Fault{{
	Name: "no-listener", Summary: "nfsd listens on TCP only (unmounted)",
	inject: steps(unmount, onServer("restart_nfsd")),
	undo:   steps(unmount, listenAgain, mount),
}, {
	Name: "listener-other-port", Summary: "nfsd's RDMA listener is on port 20050 (unmounted)",
	inject: steps(unmount, onServer("restart_nfsd --rdma=20050")),
	undo:   steps(unmount, listenAgain, mount),
}, {
	Name: "nfsd-stopped", Summary: "nfsd is stopped under the mount",
	inject: steps(onServer("rpc.nfsd 0")),
	undo:   steps(listenAgain),
}, {
	Name: "client-read-eio", Summary: "commands on the client get EIO from reads of /mnt/ib/big, as from a bug in its kernel",
	inject: steps(wrapClient("eio", "strace", "--follow-forks", "--seccomp-bpf", "--quiet=all", "--output=/dev/null",
		"--trace-path="+BigFile, "--trace="+readCalls, "--inject="+readCalls+":error=EIO")),
	undo: steps(wrapClient("eio")),
}, {
	Name: "tcp-mount", Summary: "the mount was made without asking for RDMA",
	inject: steps(unmount, onClient("mount_export vers=4.2")),
	undo:   steps(remount),
}, {
	Name: "rdma-mount-rides-tcp", Summary: "the mount asked for RDMA, but shares the TCP connection of /mnt/tcp",
	inject: steps(unmount, onClient("mount_export vers=4.2,proto=tcp /mnt/tcp"), mount),
	undo:   steps(remount),
}, {
	Name: "tiny-rsize", Summary: "the mount reads and writes 1024 bytes at a time",
	inject: steps(unmount, onClient("mount_rdma rsize=1024,wsize=1024")),
	undo:   steps(remount),
}, {
	Name: "export-denied", Summary: "the export is for another client only (unmounted)",
	inject: steps(unmount, onServer("export_with rw,no_root_squash 192.0.2.99")),
	undo:   steps(exportAgain, mount),
}, {
	Name: "export-read-only", Summary: "the export is read-only, though the mount says rw",
	inject: steps(onServer("export_with ro,no_root_squash")),
	undo:   steps(exportAgain, remount),
}, {
	Name: "root-squash", Summary: "the server treats root as nobody, who may read but not write",
	inject: steps(onServer("export_with rw,root_squash"), remount),
	undo:   steps(exportAgain, remount),
}, {
	Name: "stale-handle", Summary: "the mount is of /export/gone, which the server has since removed",
	inject: steps(unmount, onServer("mkdir /export/gone"),
		onClient("mount -t nfs -o vers=4.2,proto=rdma,port=20049 "+Export+"/gone "+Mount), onServer("rmdir /export/gone")),
	undo: steps(remount),
}}

const readCalls = "read,readv,pread64,preadv,preadv2"

var storageFaults = []Fault{{
	Name: "export-full", Summary: "the exported file system has no free block",
	inject: steps(onServer(`cd /export; fallocate -l 1T filler 2>/dev/null || sync
		for n in 1 2 3; do cat /dev/zero >filler$n 2>/dev/null || sync; done`)),
	undo: steps(onServer("rm /export/filler*; sync")),
}, {
	Name: "export-frozen", Summary: "the exported file system is frozen: reads work, and each write ties up an nfsd thread",
	inject: steps(onServer("fsfreeze --freeze /export")),
	undo:   steps(onServer("fsfreeze --unfreeze /export")),
}, {
	Name: "server-disk-eio", Summary: "the server's disk fails for the 64 KiB at offset 4,194,304 of big",
	inject: steps(onServer("map_disk $(sector_of big 4194304) 128; drop_caches"), remount),
	undo:   steps(onServer("map_disk; drop_caches"), remount),
}, {
	Name: "server-disk-corrupt", Summary: "the server's disk has changed the byte at offset 4,194,304 of big",
	inject: steps(onServer("flip_byte big 4194304"), remount),
	undo:   steps(onServer("flip_byte big 4194304"), remount),
}}
