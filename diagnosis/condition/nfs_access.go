package condition

var CallbackDown = declare(spec{
	Code: "nfs.callback-down", Severity: warning, Side: eitherSide,
	Summary: "The server cannot call this client back",
	Explanation: "An NFSv4 server calls back to recall a delegation or a layout, and to end a server-side copy. " +
		"From NFSv4.1 that uses the mount's own connection (the backchannel). Once after a reconnect is ordinary. " +
		"If it repeats, the client binds its connection again and again, and those operations hang while reading " +
		"works. That is mostly a kernel bug; before Linux 4.4, RDMA had no backchannel at all.",
	Fix: steps{
		onServer("See the callback state of each client", "grep -E 'address|callback' /proc/fs/nfsd/clients/*/info"),
		onClient("Unmount everything from {server|that server} and mount again, which makes a new session"),
		onBoth("If it returns, upgrade the kernel. Until then mount with vers=4.0 or vers=3, which need no backchannel"),
	},
	CausedBy: causes{NotResponding},
})

var StateRevoked = StateLost.Variant("revoked", spec{
	Summary: "The server has revoked opens, locks or delegations of this client",
	Explanation: "A server takes state back when the lease runs out, when a recalled delegation is not returned in " +
		"time, or on its admin's order. Programs that held locks get I/O errors, and a client that keeps testing " +
		"its state becomes slow.",
	Fix: steps{
		onClient("Restart the programs that held locks. If it goes on, unmount everything from " +
			"{server|that server} and mount again"),
		onServer("See whether the client can be called back, as a recall needs",
			"grep -E 'address|status|callback' /proc/fs/nfsd/clients/*/info"),
	},
	CausedBy: causes{CallbackDown},
})

const locksBesideRDMA = "NFSv3 takes locks through lockd and statd, over TCP or UDP and on ports of their own, " +
	"so reading and writing over RDMA go on working. "

var lockLocally = onClient("If no other host locks these files, the mount option nolock keeps locks on this one")

var LockService = declare(spec{
	Code: "nfs.lock-service", Severity: warning, Side: server,
	Summary: "A service that NFSv3's locks need does not answer",
	Explanation: locksBesideRDMA + "Each lock hangs or fails until lockd answers. Mostly a firewall passes NFS " +
		"and not rpcbind or lockd, whose port changes at each start unless it is set.",
	Fix: steps{
		onServer("See that nlockmgr and status are listed, and on which ports", "rpcinfo -p"),
		onServer("Let those ports and 111 through the firewall, for TCP and UDP. To keep them the same, set port " +
			"and udp-port under [lockd], and port under [statd], in /etc/nfs.conf"),
		lockLocally,
	},
	CausedBy: causes{NotResponding, PacketLoss},
})

var StatdDown = LockService.Variant("statd-down", spec{
	Summary: "rpc.statd does not run",
	Explanation: locksBesideRDMA + "Linux grants no lock unless statd runs on both hosts; programs get \"No locks " +
		"available\" or wait.",
	Fix: steps{onBoth("Start it where it does not run", "systemctl start rpc-statd"), lockLocally},
})

var StatdFiltered = LockService.Variant("statd-filtered", spec{
	Summary: "The server's statd cannot be reached",
	Explanation: locksBesideRDMA + "If statd is only filtered, locks work, but the server never hears that this " +
		"client has rebooted, and keeps its locks. If statd hangs, so does each first lock.",
	Fix: steps{
		onServer("See whether it answers there", "rpcinfo -u localhost status"),
		onServer("If so, let its port through the firewall, and set port under [statd] in /etc/nfs.conf to keep it"),
	},
})

var IDMapping = declare(spec{
	Code: "nfs.id-mapping", Severity: warning, Side: client,
	Summary: "Files seem to belong to nobody, as their owners' names cannot be mapped",
	Explanation: "An NFSv4 server may name owners as NAME@DOMAIN. A client shows nobody unless its own id-mapping " +
		"domain is the same and it knows the name. The files are unchanged, but chown and programs that check " +
		"owners fail.",
	Fix: steps{
		onBoth("Compare the domains", "nfsidmap -d"),
		onClient("Set Domain = {domain|the server's domain} under [General] in /etc/idmapd.conf, and forget the "+
			"old answers", "nfsidmap -c"),
	},
})

var UnknownOwner = IDMapping.Variant("unknown-name", spec{
	Fix: steps{
		onClient("See whether this host knows the name", "getent {database} {name}"),
		onClient("Add it, or repair the name service, and forget the old answers", "nfsidmap -c"),
	},
})

var seePermissions = onServer("See the mode and the ACL", "getfacl {stored_path}")

var PermissionDenied = declare(spec{
	Code: "nfs.permission-denied", Severity: warning, Confidence: certain, Side: server,
	Summary:     "A file's permissions shut this user out",
	Explanation: "The mount and the transport work. The server goes by the numbers of the user and the groups.",
	Fix: steps{
		seePermissions,
		do("Run as a user who may, or have the owner change the mode or the group. A new group counts from the " +
			"next login"),
	},
	CausedBy: causes{IDMapping},
})

var RootSquashed = PermissionDenied.Variant("root-squash", spec{
	Summary: "The server treats root as nobody",
	Explanation: "root_squash is the default of an export, and a protection. The mount and the transport work, " +
		"and other users are not affected.",
	Fix: steps{
		onClient("Work as a user who has the permission"),
		onServer("Only if root on this client must have every file of the export, give it no_root_squash in "+
			"/etc/exports, and load that", "exportfs -ra"),
	},
})

var TooManyGroups = PermissionDenied.Variant("many-groups", spec{
	Summary: "The group that gives access is not among the 16 that NFS sends",
	Explanation: "With sec=sys a call carries the user's first 16 supplementary groups, by rising number. The " +
		"server never hears of the others.",
	Fix: steps{
		onServer("Have the server look the groups up itself (--manage-gids). It must then know every user and "+
			"group, since it ignores those that clients send",
			"nfsconf --set mountd manage-gids y && systemctl restart nfs-mountd && exportfs -f"),
		onClient("Until then the user can make it the primary group of a shell", "newgrp GROUP"),
	},
})

var OtherIdentity = PermissionDenied.Variant("other-identity", spec{
	Confidence: possible,
	Summary:    "The server denies what a file's mode allows",
	Explanation: "The file has an ACL, or the server takes the user for another: by all_squash, by Kerberos, or " +
		"by manage-gids, with which it goes by its own list of the user's groups.",
	Fix: steps{
		seePermissions,
		onServer("See the export's options, and the groups that the server has for the user",
			"exportfs -v", "id {uid}"),
	},
})

var DeniedByClient = PermissionDenied.Variant("in-client", spec{
	Confidence: possible, Side: client,
	Summary: "The mount denies what the server allows",
	Explanation: "The client remembers an earlier refusal until the file changes or the user logs in again. " +
		"SELinux and AppArmor can refuse too.",
	Fix: steps{
		onClient("Log in again. If it stays, look for a security module's refusal", "ausearch -m avc -ts recent"),
	},
})

var ExportReadOnly = ReadOnly.Variant("as-exported", spec{
	Severity: note, Confidence: certain,
	Summary: "The server offers the export for reading only",
})
