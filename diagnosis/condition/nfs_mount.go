package condition

import "slices"

// Mounts that are absent, or have the wrong version, transport or options.

var ExpectedMount = declare(spec{
	Code: "nfs.expected-mount", Confidence: certain, Symptom: true,
	Summary: "A mount that the site expects is absent",
	Explanation: "Programs that use the path see the bare directory. An automounted path is absent until " +
		"it is used.",
	Fix: steps{
		do("Find out why it does not mount", "nfsrdma-doctor diagnose SERVER:/EXPORT"),
		correctExpectFile,
	},
	CausedBy: causes{NotMounted},
})

var ExpectedOptions = declare(spec{
	Code: "nfs.expected-options", Severity: warning, Confidence: certain, Symptom: true,
	Summary: "A mount's options are not those that the site expects",
	Explanation: "These are the options in effect. The server can lower rsize and wsize, and a mount " +
		"inherits the transport of an earlier one.",
	Fix: steps{
		do("Correct the options in fstab or the automounter's map, and mount again"),
		correctExpectFile,
	},
})

var MountFailed = declare(spec{
	Code: "nfs.mount-failed", Confidence: possible, Symptom: true,
	Summary:     "The mount failed",
	Explanation: "mount.nfs passes on only the kernel's error number, which does not name the layer.",
	Fix: steps{
		do("Find the layer", "nfsrdma-doctor diagnose {server}:{export|/EXPORT}"),
		do("Read dmesg on both hosts, and try the same mount with proto=tcp"),
	},
	CausedBy: causes{
		RPCRDMAMissing, NameUnresolved, NoAnswer, CallGivenUp, TransportError, VersionOrTransport,
		StaleHandle, ExportFailed, NoMountHelper, NFSKernelCrash,
	},
})

var _ = MountFailed.Variant("bad-option", spec{
	Explanation: "An option is misspelt or unknown to this kernel. With proto=rdma the same error also means that " +
		"the rpcrdma module cannot be loaded.",
	Fix: steps{do("See which", "dmesg | tail; modprobe rpcrdma")},
})

var _ = MountFailed.Variant("no-helper", spec{
	Explanation: NoMountHelper.Explanation,
	Fix:         NoMountHelper.Fix,
})

var _ = MountFailed.Variant("address-family", spec{
	Explanation: "proto=rdma means IPv4, and proto=rdma6 IPv6.",
	Fix:         steps{do("Mount with proto=rdma6 for an IPv6 address, or name the server by its IPv4 address")},
})

var _ = MountFailed.Variant("old-helper", spec{
	Explanation: "nfs-utils passes RDMA options on from release 1.1.2, and some later releases still refuse " +
		"proto=rdma.",
	Fix: steps{do("Write -o rdma,port=20049 in place of proto=rdma, or upgrade nfs-utils")},
})

var _ = MountFailed.Variant("bad-arguments", spec{
	Explanation: "The command's own arguments are at fault, or it was not run as root.",
	Fix:         steps{do("Mount as root, on an existing and unused directory, and name the export as SERVER:/PATH")},
})

var _ = MountFailed.Variant("no-statd", spec{
	Explanation: "NFSv3 locking needs rpc.statd and rpcbind on the client.",
	Fix:         steps{do("Start it, or mount with nolock", "systemctl start rpc-statd")},
})

var NconnectIgnored = declare(spec{
	Code: "nfs.nconnect-ignored", Severity: warning, Side: client,
	Summary: "nconnect was asked for, but the mount has fewer connections",
	Explanation: "Linux 6.1 and older silently ignore nconnect for NFSv4 over RDMA; 6.12 honours it. On " +
		"any kernel the first mount of a server sets the number for those that follow.",
	Fix: steps{
		do("Unmount everything from that server and mount this one first"),
		do("If it still has one connection, use a newer kernel or drop the option"),
	},
})

var NoMountHelper = declare(spec{
	Code: "nfs.no-mount-helper", Severity: warning, Confidence: certain, Side: client,
	Summary: "mount.nfs is not installed",
	Explanation: "mount needs it to look up the server and agree on a version. Without it, it answers \"bad " +
		"option\" or \"wrong fs type\".",
	Fix: steps{
		do("On Debian and Ubuntu", "apt install nfs-common"),
		do("On RHEL and its relatives", "dnf install nfs-utils"),
	},
})

var NotMounted = declare(spec{
	Code: "nfs.not-mounted", Confidence: certain, Side: client, Symptom: true,
	Summary: "A mount that fstab or a systemd unit asks for is not mounted",
	Explanation: "Its mount failed, or it was unmounted. Programs find an empty directory there, and what " +
		"they write goes to the local disk.",
	Fix: steps{
		do("Mount it, and see what that says", "{mount_command|mount -v} {mount}"),
		do("If it is meant to stay unmounted, {retire|give it the option noauto in /etc/fstab}"),
	},
	CausedBy: causes{MountFailed, NoMountHelper},
})

var SharesRDMA = declare(spec{
	Code: "nfs.shares-rdma", Severity: note, Side: client,
	Summary: "A mount that asked for TCP runs over the RDMA connection of another",
	Explanation: sharedConnection +
		"A comparison of the two says nothing about RDMA; use vers=3 for TCP.",
})

var SharesTCP = declare(spec{
	Code: "nfs.shares-tcp", Severity: warning, Side: client,
	Summary:     "The mount runs over the TCP connection of an earlier mount",
	Explanation: sharedConnection + "So a mount with proto=rdma succeeds and no byte of it crosses RDMA.",
	Fix: slices.Concat(
		remountOverRDMA("Mount over RDMA, before anything else mounts that server"),
		steps{do("To keep a TCP mount beside it, give that one vers=3 or another minor version")},
	),
})

const sharedConnection = "All NFSv4 mounts of a server that have the same minor version share one connection, " +
	"whatever address, export and transport each names. The first mount decides, silently. "

var SlowOptions = declare(spec{
	Code: "nfs.slow-options", Severity: note, Confidence: certain, Side: client,
	Summary:     "Mount options take away much of what RDMA gains",
	Explanation: "They may be deliberate. If the mount is slower than expected, try it without them.",
})

var SmallRsize = declare(spec{
	Code: "nfs.small-rsize", Severity: warning, Confidence: certain, Side: client,
	Summary: "rsize or wsize is so small that the mount is slow",
	Explanation: "Each READ and WRITE costs a round trip and carries no more than rsize or wsize. Below " +
		"about 4 KiB the data is copied inside the message, and RDMA's direct placement is not used at all.",
	Fix: slices.Concat(
		remountOverRDMA("Mount again without {small_sizes|rsize= and wsize=}, in /etc/fstab and /etc/nfsmount.conf "+
			"too"),
		steps{
			onServer("If the sizes stay small, see the limit there", "cat /proc/fs/nfsd/max_block_size"),
		},
	),
})

var SoftMount = declare(spec{
	Code: "nfs.soft-mount", Severity: note, Confidence: certain, Side: client,
	Summary: "The mount is soft, so a passing outage can lose writes",
	Explanation: "A soft mount gives up on a call and returns an error, which programs often miss when it " +
		"is a write's. Over RDMA each timeout also drops the connection, and making a new one takes 5 seconds or " +
		"more.",
	Fix: steps{do("Mount with hard, or at least with timeo=600")},
})

var TCPMount = declare(spec{
	Code: "nfs.tcp-mount", Severity: warning, Confidence: certain, Side: client,
	Summary:     "The mount runs over TCP, not RDMA",
	Explanation: "A mount uses TCP, even on an RDMA network, unless it is made with proto=rdma.",
	Fix:         remountOverRDMA("Mount it again over RDMA; in /etc/fstab, change only the transport and the port"),
	CausedBy: causes{
		NoDevice, NoDriver, AdapterUnsupported, RPCRDMAMissing, RPCRDMAStub, MixedStacks, PortDown, NoGID,
		RouteNotRDMA, SoftRoCEMisplaced,
	},
})

var WouldUseTCP = TCPMount.Variant("not-yet-mounted", spec{
	Summary: "The mount would run over TCP, not RDMA",
	Fix:     steps{do("Give it proto=rdma,port={rdma_port|20049} in place of any other transport and port")},
})

// remountOverRDMA mounts afresh, since "mount -o remount" can change neither the transport nor the sizes.
func remountOverRDMA(text string) steps {
	return steps{
		do("Decide first: RDMA would end the encryption of {mount}, since xprtsec={xprtsec} works over TCP only. If " +
			"the data must stay encrypted, keep TCP, or use sec=krb5p").If(known("xprtsec")),
		do("Add nosuid, nodev and noexec below if the mount has them, which this input does not show",
			"findmnt {mount}").If(known("flags_hidden")),
		do("Unmount {holders|what holds} the TCP connection", "umount {other_mounts}").If(known("other_mounts")),
		do(text, "umount {mount} && mount -t nfs -o {options} {source} {mount}").If(known("options")),
		do(text + ". Unmount every other mount of the server first").If(unknown("options")),
	}
}

var TLSOverRDMA = declare(spec{
	Code: "nfs.tls-over-rdma", Side: client,
	Summary: "The mount asks for TLS, but RDMA traffic is not encrypted",
	Explanation: "Linux has RPC with TLS over TCP only. Some kernels refuse xprtsec= together with proto=rdma. " +
		"Others accept it and show it among the options, yet the data crosses the network as clear text.",
	Fix: steps{
		do("For TLS, replace proto=rdma and port= with proto=tcp, and keep the other options"),
		do("To encrypt over RDMA, use sec=krb5p, or IPsec or MACsec in the adapter"),
	},
})

var VersionOrTransport = declare(spec{
	Code: "nfs.version-or-transport", Confidence: possible,
	Summary: "The NFS version or the transport is not offered",
	Explanation: "The server has this NFS version switched off, or one of the ends has no RDMA transport " +
		"or listener. mount.nfs gives one message for all of them.",
	Fix: steps{
		onServer("Look for the version and for 'rdma 20049'", "cat /proc/fs/nfsd/versions /proc/fs/nfsd/portlist"),
		onClient("Load the module, and mount with port=20049 and another vers=", "modprobe rpcrdma"),
	},
	CausedBy: causes{NoListener, VersionUnsupported},
})

var VersionUnsupported = declare(spec{
	Code: "nfs.version-unsupported", Confidence: certain, Side: server,
	Summary: "The server does not offer the NFS version",
	Explanation: "The transport works. The version is switched off on the server, or the port belongs to another " +
		"service. mount says \"Protocol not supported\".",
	Fix: steps{
		onClient("Mount with the version that works, vers={working_version}").If(known("working_version")),
		onServer("See which versions are on, and mount with one of them (vers=)",
			"cat /proc/fs/nfsd/versions").If(unknown("working_version")),
		onServer("To offer the other, switch it on under [nfsd] in /etc/nfs.conf, and restart nfs-server"),
	},
})

var VersionOverTCPOnly = VersionUnsupported.Variant("tcp-only", spec{
	Summary: "The server offers the NFS version over TCP, but not over RDMA",
	Explanation: "The transport works. Some servers, such as NFS-Ganesha, choose the versions for RDMA separately. " +
		"mount says \"Protocol not supported\".",
	Fix: steps{
		onClient("Mount with the version that works over RDMA, vers={working_version}").If(known("working_version")),
		onServer("To offer the other over RDMA, switch it on in the server's RDMA settings"),
	},
})
