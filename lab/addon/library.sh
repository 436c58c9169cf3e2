# shellcheck shell=bash
# Functions for the guests that have an add-on. They build on recipe/library.sh.

# use_siw: puts Soft-iWARP in the place of Soft-RoCE.
use_siw() {
	rdma link delete rxe0
	modprobe --all crc32c_generic libcrc32c
	insmod /opt/siw/siw.ko
	rdma link add siw0 type siw netdev eth0
	chmod a+rw /dev/infiniband/*
}

# stop_nfsd: frees the ports and the registrations of the kernel's server.
stop_nfsd() {
	rpc.nfsd 0
	exportfs -ua
	pidof rpc.mountd nfsdcld | xargs kill
	umount --lazy /proc/fs/nfsd
}

# start_ganesha PROTOCOLS: starts NFS-Ganesha, in the place of one that runs.
start_ganesha() {
	local log=/var/log/ganesha/ganesha.log pid_file=/run/ganesha/pid
	if [ -e "$pid_file" ]; then
		kill -KILL "$(<"$pid_file")"
		eventually no_nfs_port
		rm "$pid_file"
	fi
	mkdir -p /etc/ganesha /run/ganesha /var/log/ganesha
	ln -sf /proc/self/mounts /etc/mtab
	cat >/etc/ganesha/ganesha.conf <<-CONFIGURATION
		NFS_CORE_PARAM { Protocols = $1; Plugins_Dir = /opt/ganesha; }
		NFSV4 { Graceless = true; RecoveryRoot = /run/ganesha; Only_Numeric_Owners = true; }
		# Soft-RoCE takes no request from a thread that has changed its user.
		VFS { Only_One_User = true; }
		EXPORT {
		    Export_Id = 1; Path = /export; Pseudo = /export; SecType = sys;
		    FSAL { Name = VFS; }
		    CLIENT { Clients = 192.0.2.0/24; Access_Type = RW; Squash = No_Root_Squash; }
		}
	CONFIGURATION
	: >"$log"
	LD_LIBRARY_PATH=/opt/ganesha /opt/ganesha/ganesha.nfsd -f /etc/ganesha/ganesha.conf -L "$log" -p "$pid_file"
	until grep -q 'NFS SERVER INITIALIZED' "$log"; do
		if grep FATAL "$log"; then return 1; fi
		sleep 0.2
	done
}

no_nfs_port() { [ -z "$(ss --no-header --listening --tcp 'sport = 2049')" ]; }

# boot_systemd: runs systemd as process 1 of a PID namespace, and leaves the daemons of NFS to it.
# It shares every mount but /proc with the rest of the guest.
boot_systemd() {
	pkill --exact 'rpcbind|rpc.statd' || true
	mount --make-rshared /
	setsid --fork unshare --pid --fork --mount --propagation unchanged \
		sh -c 'mount --make-rprivate /proc && mount -t proc proc /proc && exec /lib/systemd/systemd --unit=multi-user.target' \
		</dev/null &>/run/systemd.log
	until [ -S /run/systemd/private ]; do sleep 0.2; done
	systemctl is-system-running --wait || systemctl --failed
}

# halt_systemd: ends what a reboot would end of the NFS server.
halt_systemd() {
	systemctl stop nfs-server
	pkill -KILL --oldest --exact systemd
	eventually no_systemd
	rm -rf /run/systemd
	eventually modprobe --remove rpcrdma
}

no_systemd() { ! pgrep --exact systemd; }
