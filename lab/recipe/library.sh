# shellcheck shell=bash disable=SC2120
# Functions for the scripts that set a guest up and that inject and undo faults.
set -euo pipefail

# eventually COMMAND...: the kernel lets go of connections and modules a little after it was told to.
eventually() {
	for _ in {1..150}; do
		if "$@" 2>/dev/null; then return; fi
		sleep 0.1
	done
	"$@"
}

# address_on INTERFACE: gives it this guest's addresses and brings it up.
address_on() {
	local host=2
	[ "$HOSTNAME" = client ] || host=1
	ip -batch - <<-COMMANDS
		link set $1 mtu 9000 up
		address add 192.0.2.$host/24 dev $1
		address add 2001:db8::$host/64 dev $1 nodad
	COMMANDS
}

# add_dummy NAME: an interface that leads nowhere.
add_dummy() {
	modprobe dummy numdummies=0
	ip link add "$1" mtu 9000 type dummy
}

# add_rxe INTERFACE [DEVICE]
add_rxe() {
	rdma link add "${2:-rxe0}" type rxe netdev "$1"
	chmod a+rw /dev/infiniband/* # as udev would
}

# export_with OPTIONS [CLIENT...]
export_with() {
	local options=$1 clients=("${@:2}") client
	((${#clients[@]})) || clients=(192.0.2.0/24 2001:db8::/64)
	for client in "${clients[@]}"; do
		echo "/export $client($options,fsid=1,no_subtree_check)"
	done >/etc/exports
	exportfs -r
	exportfs -f
}

# restart_nfsd [OPTION...]
restart_nfsd() {
	rpc.nfsd 0
	rpc.nfsd --grace-time 10 "$@" 4
}

# mount_export OPTIONS [DIRECTORY]
mount_export() { mount --mkdir -t nfs -o "$1" 192.0.2.1:/export "${2:-/mnt/ib}"; }

# mount_rdma [OPTIONS]
mount_rdma() { mount_export "vers=4.2,proto=rdma,port=20049${1:+,$1}"; }

# unmount_all returns once the connections are gone, so that the next mount cannot share one.
unmount_all() {
	umount --all --types nfs,nfs4
	eventually no_nfs_clients
}

no_nfs_clients() { ! grep -q '^v' /proc/fs/nfsfs/servers; }

# drop_packets FAMILY HOOK MATCH: a firewall rule in a table of its own; "nft flush ruleset" ends it.
drop_packets() {
	local table="$1 lab$RANDOM"
	nft "table $table { chain filter { type filter hook $2 priority 0; $3 drop; }; }"
}

drop_caches() {
	sync
	echo 3 >/proc/sys/vm/drop_caches
}

# sector_of FILE OFFSET: where that byte of an exported file lies on the server's disk.
sector_of() { echo $((8 * $(debugfs -R "bmap $1 $(($2 / 4096))" /dev/mapper/export 2>/dev/null))); }

# map_disk [SECTOR COUNT]: maps the export's disk straight through, but for a range that fails.
map_disk() {
	local size
	size=$(blockdev --getsz /dev/vdb)
	if (($#)); then
		local rest=$(($1 + $2))
		printf '%s\n' "0 $1 linear /dev/vdb 0" "$1 $2 error" "$rest $((size - rest)) linear /dev/vdb $rest"
	else
		echo "0 $size linear /dev/vdb 0"
	fi | dmsetup reload export
	dmsetup resume --noudevsync export
}

# flip_byte FILE OFFSET: inverts a byte on the disk, behind the file system's back. OFFSET starts a block.
flip_byte() {
	local at byte
	at=$((512 * $(sector_of "$1" "$2")))
	byte=$(od -An -tu1 -j "$at" -N 1 /dev/mapper/export)
	printf '%b' "\\0$(printf %o $((byte ^ 255)))" | dd of=/dev/mapper/export bs=1 seek="$at" conv=fsync status=none
	drop_caches
}

# set_up_guest NAME
set_up_guest() {
	HOSTNAME=$1
	hostname "$1"
	echo "$1" >/etc/hostname
	printf '%s\n' '127.0.0.1 localhost' '192.0.2.1 server' '192.0.2.2 client' \
		'2001:db8::1 server6' '2001:db8::2 client6' >/etc/hosts
	modprobe --all virtio_net crc32_generic rdma_rxe rdma_ucm rpcrdma
	sysctl -q net.ipv6.conf.all.keep_addr_on_down=1
	ip link set lo up
	address_on eth0
	add_rxe eth0
	mkdir -p /run/rpcbind /run/sshd
	mount --mkdir -t rpc_pipefs sunrpc /run/rpc_pipefs
	rpcbind
	rpc.statd --no-notify
	"set_up_$1"
}

set_up_client() { modprobe --all nfsv3 nfsv4; }

# The export has a disk of its own, under the device mapper, so that it can fill, freeze and fail alone.
set_up_server() {
	modprobe --all dm_mod nfsd
	dmsetup create --notable export
	map_disk
	dmsetup mknodes
	mke2fs -q -t ext4 -b 4096 -m 0 -N 16384 -J size=16 -E nodiscard,lazy_itable_init=0 /dev/mapper/export
	mount --mkdir /dev/mapper/export /export
	(cd /export && head -c 8M /dev/urandom >big && sha256sum big >big.sha256 && echo small >small)
	install -d -o tester -g tester /export/tester
	sync

	mount -t nfsd nfsd /proc/fs/nfsd
	nfsdcld
	export_with rw,no_root_squash
	rpc.mountd
	restart_nfsd --rdma=20049
}

# settle_client: a new file waits out the server's grace period, so that no test has to.
settle_client() {
	mount_rdma
	touch /mnt/ib/.settled
	rm /mnt/ib/.settled
}
