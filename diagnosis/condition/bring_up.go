package condition

import "slices"

// This file has the steps that bring a new installation up.

// HowToMount follows a sound test of an export.
var HowToMount = steps{
	do("Load the transport, now and at each boot",
		"modprobe {module} && echo {module} > /etc/modules-load.d/nfs-rdma.conf").If(known("module")),
	do("Mount it", "mkdir -p {mount} && mount -t nfs -o {options} {source} {mount}"),
	do("To have it mounted at each boot, add its line to /etc/fstab", `printf '%s\n' {fstab} >> /etc/fstab`).
		If(known("fstab")),
}

// HowToBegin is for a host that neither mounts nor serves.
var HowToBegin = slices.Concat(
	steps{do("If this host is to be a client, run diagnose with SERVER:/EXPORT, which gives the mount command. " +
		"If it is to be the server, go on")},
	setUpServer,
)

var ServerNotSetUp = NFSDDown.Variant("not-set-up", spec{
	Maker:   linux,
	Summary: "The NFS server does not run, and is not set up for RDMA",
	Explanation: "nfsd is stopped, and nfs.conf would start it without an RDMA listener. These steps last across a " +
		"reboot.",
	Fix: slices.Concat(steps{do("If it has run before, see why it stopped", "journalctl -u nfs-server -b | tail")},
		setUpServer),
})

var ListenerNotSetUp = NoListener.Variant("not-set-up", spec{
	Maker:   linux,
	Summary: "The NFS server runs, and is not set up for RDMA",
	Explanation: "nfsd listens for RDMA only when told to. The first step takes effect at once, and the others " +
		"make it last across a reboot. None restarts the server.",
	Fix: slices.Concat(steps{addListener}, setUpServer),
})

const softDeviceUnit = "/etc/systemd/system/nfs-server.service.d/soft-rdma.conf"

var setUpServer = slices.Concat(
	steps{
		do("Install the NFS server, if it is missing", "command -v rpc.nfsd || {install}").
			If(known("install")).If(unknown("nfsd_runs")),
		do("Install the distribution's NFS server and rdma-core, if they are missing").
			If(unknown("install")).If(unknown("nfsd_runs")),
		do("A reboot removes {soft_device}, which is made in software. Have it made again before nfsd starts",
			`printf '[Service]\nExecStartPre=-rdma link add %s type %s netdev %s\n' `+
				"{soft_device} {soft_type} {soft_interface} | install -D -m 644 /dev/stdin "+softDeviceUnit,
			"systemctl daemon-reload").If(known("soft_device")),
	},
	keepListener,
	steps{
		do("Export a folder to the RDMA network. This takes {new_export}; put your own in its place",
			"mkdir -p {new_export} && echo {exports_line} >> /etc/exports", "exportfs -ra").If(known("exports_line")),
		do("Give the RDMA interface an address, and name the folder and the clients' network in /etc/exports").
			If(known("new_export")).If(unknown("exports_line")),
		do("Unless a cluster manager starts the server, have it run now and after each boot",
			"systemctl enable --now nfs-server").If(unknown("starts_at_boot")),
		do("Start the server", startNFSD).If(known("starts_at_boot")).If(unknown("nfsd_runs")),
		do("If firewalld runs, let NFS in",
			"firewall-cmd --permanent --add-service=nfs --add-service=mountd --add-service=rpc-bind {soft_port|}",
			"firewall-cmd --reload").If(known("firewalld")),
		do("Check the server", "nfsrdma-doctor diagnose"),
		onClient("Test the export, and get the mount command", "nfsrdma-doctor diagnose {own_source}").
			If(known("own_source")),
	},
)
