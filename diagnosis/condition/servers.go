package condition

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// The catalogue's steps are written for Linux's nfsd. This file has their counterparts on other servers.

const (
	linux      = facts.LinuxNFSD
	ganesha    = facts.Ganesha
	ontap      = facts.ONTAP
	powerScale = facts.PowerScale
	vast       = facts.VAST
	anyServer  = facts.OtherMaker
)

// serverTasks tells what a step is for by the parts of nfsd that it names. The first that fits counts.
var serverTasks = []struct {
	terms []string
	steps diagnosis.ServerSteps
}{
	{[]string{"no_root_squash"}, trustRoot},
	{[]string{"manage-gids"}, lookUpGroups},
	{[]string{"option insecure"}, allowAnyPort},
	{[]string{"xprtsec", "export's sec="}, seeSecurity},
	{[]string{"fsid=0"}, seeV4Paths},
	{[]string{"nfsd/versions", "switch it on under [nfsd]", "RDMA settings"}, seeVersions},
	{[]string{"portlist", "Keep the listener", "[rpcrdma]"}, switchRDMAOn},
	{[]string{"threads=", "-C nfsd"}, seeLoad},
	{[]string{"[lockd]", "[statd]"}, openLockPorts},
	{[]string{"nfs-mountd", "nfs-server"}, seeService},
	{[]string{"exportfs", "/etc/exports"}, seeExports},
	{[]string{"nfsd/clients"}, seeClients},
	{[]string{"max_block_size"}, seeTransferSize},
	{[]string{"nfsd", "svcrdma", "svc_rdma", "nfs.conf"}, readServerLog},
}

// linuxOnly are the commands that mean nothing without a shell on the server, even as words.
var linuxOnly = []string{"dmesg", "nfsrdma-doctor", "ps -", "fsfreeze", "dd if=", "sysctl"}

// withOtherServers is applied to every step of the catalogue.
func withOtherServers(step diagnosis.Step) diagnosis.Step {
	words := step.Text + " " + step.Command
	names := func(terms ...string) bool {
		return slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(words, term) })
	}
	if step.Host == server || names("exportfs", "fsid=0") {
		for _, task := range serverTasks {
			if names(task.terms...) {
				return step.OnOtherServers(task.steps)
			}
		}
	}
	if names(linuxOnly...) {
		return step.OnAppliances(readServerLog)
	}
	return step
}

// there is a step on a server that is not Linux's nfsd.
func there(text string, commands ...string) diagnosis.Step {
	return diagnosis.Step{Text: text, Command: strings.Join(commands, "; "), Host: server}
}

const (
	ganeshaConf    = "/etc/ganesha/ganesha.conf"
	reloadGanesha  = "systemctl reload nfs-ganesha"
	restartGanesha = "systemctl restart nfs-ganesha"
	ontapNFS       = "vserver nfs show -vserver SVM"
	ontapRules     = "vserver export-policy rule show -vserver SVM -instance"
	oneFSNFS       = "isi nfs settings global view"
	oneFSExports   = "isi nfs exports list --verbose"
)

var switchRDMAOn = diagnosis.ServerSteps{
	anyServer: {there("See in its own settings that NFS over RDMA is on, for this address and port {rdma_port|20049}")},
	ganesha: {
		there("See that Protocols under NFS_CORE_PARAM has nfsrdma, and that NFS_RDMA_Port is {rdma_port|20049} or unset",
			"grep -riE 'protocols|rdma' /etc/ganesha"),
		there("If not, correct that in "+ganeshaConf+" and restart Ganesha, which stalls all clients for its grace "+
			"period. If its log calls nfsrdma an unknown token, it was built without RDMA", restartGanesha),
	},
	ontap: {
		there("See that ONTAP has RDMA enabled for the SVM", ontapNFS),
		there("See that the LIF with {server|the mount's address} has roce among its RDMA protocols, and is on a "+
			"port that can do RoCE", "network interface show -fields address,curr-port,rdma-protocols"),
	},
	powerScale: {
		there("See that OneFS has NFS over RDMA enabled, which takes release 9.2 or later", oneFSNFS),
		there("See that the pool with {server|the mount's address} holds only interfaces that can do RoCE",
			"isi network pools list --verbose"),
	},
	vast: {
		there("See in VAST's management system that {server|the mount's address} is in a virtual IP pool whose " +
			"ports carry RDMA"),
	},
}

var seeVersions = diagnosis.ServerSteps{
	anyServer: {there("See in its own settings which NFS versions it offers over RDMA; they may be fewer than over TCP")},
	ganesha: {
		there("See Protocols and NFS_RDMA_Protocol_Versions. Over RDMA, Ganesha 6 offers 4.0, and 3 if that is "+
			"listed, but neither 4.1 nor 4.2", "grep -riE 'protocol|minor_versions' /etc/ganesha"),
	},
	ontap: {
		there("See which versions are enabled. Over RDMA, ONTAP has NFSv4.0 from 9.10.1, 4.1 from 9.14.1 and 3 from "+
			"9.15.1", ontapNFS),
	},
	powerScale: {there("See which versions are enabled. Over RDMA, OneFS has NFSv3 from 9.2 and 4 from 9.8", oneFSNFS)},
	vast:       {there("See which protocols the export's view has. Over RDMA, try vers=3 first")},
}

var seeService = diagnosis.ServerSteps{
	anyServer:  {there("See that its NFS service runs, and why it stopped if it does not")},
	ganesha:    {there("See that Ganesha runs, and why it ended if it does not", "systemctl status nfs-ganesha")},
	ontap:      {there("See that the SVM's NFS server runs", "vserver nfs status -vserver SVM")},
	powerScale: {there("See that the NFS service is enabled", oneFSNFS)},
}

var seeExports = diagnosis.ServerSteps{
	anyServer: {there("See that it exports {export|the path} to {client|the client's RDMA address}, and with which rights")},
	ganesha: {
		there("See that an EXPORT block in "+ganeshaConf+" has {export|the path}, and an Access_Type for "+
			"{client|the client's RDMA address}. After a change, load it", reloadGanesha),
	},
	ontap: {
		there("Find the volume at {export|the path}, and its export policy",
			"volume show -vserver SVM -fields junction-path,policy"),
		there("See that a rule of that policy, and of the root volume's, admits {client|the client's RDMA address}",
			ontapRules),
	},
	powerScale: {
		there("See that an export in this address's access zone has {export|the path}, and lists "+
			"{client|the client's RDMA address}", oneFSExports),
	},
	vast: {there("See that a view has {export|the path}, and that its view policy admits {client|the client's RDMA address}")},
}

var seeV4Paths = diagnosis.ServerSteps{
	anyServer: {there("See which path it gives the export in NFSv4, which may differ from that in NFSv3")},
	ganesha: {
		there("See the export's two paths: NFSv4 takes Pseudo, and NFSv3 takes Path unless Mount_Path_Pseudo is set",
			"grep -riE 'path|pseudo' /etc/ganesha"),
	},
}

var seeSecurity = diagnosis.ServerSteps{
	anyServer: {there("See which security flavours the export takes, and whether it demands TLS")},
	ganesha:   {there("See the export's SecType", "grep -ri sectype /etc/ganesha")},
	ontap:     {there("See the flavours in the RO and RW rules of the export policy", ontapRules)},
}

const onlyIfRootMust = "Only if root on this client must have every file of the export, "

var trustRoot = diagnosis.ServerSteps{
	anyServer: {there(onlyIfRootMust + "exempt this client from root squashing")},
	ganesha: {
		there(onlyIfRootMust+"give it a CLIENT block with Squash = No_Root_Squash, and load that", reloadGanesha),
	},
	ontap:      {there(onlyIfRootMust+"give it an export rule of its own with -superuser sys", ontapRules)},
	powerScale: {there(onlyIfRootMust+"add it to the export's root clients", oneFSExports)},
}

const ownGroups = "Have the server look the groups up itself, for which it must know every user and group"

var lookUpGroups = diagnosis.ServerSteps{
	anyServer: {there(ownGroups)},
	ganesha:   {there(ownGroups+". Set Manage_Gids = true in the EXPORT block, and load that", reloadGanesha)},
	ontap:     {there(ownGroups + ". The SVM's NFS option is -auth-sys-extended-groups")},
}

var allowAnyPort = diagnosis.ServerSteps{
	anyServer: {there("Let the export take calls from ports above 1023")},
	ganesha:   {there("Set PrivilegedPort = false in the EXPORT block, and load that", reloadGanesha)},
}

var seeLoad = diagnosis.ServerSteps{
	anyServer: {there("See whether it is overloaded, or waits for its storage")},
	ganesha: {
		there("See where Ganesha's threads wait. If only RDMA is stuck, it takes a restart",
			"ps -L -C ganesha.nfsd -o tid,stat,wchan:32,comm"),
	},
}

var openLockPorts = diagnosis.ServerSteps{
	anyServer: {there("Let port 111 and the ports of nlockmgr and status through every firewall, for TCP and UDP")},
}

var seeClients = diagnosis.ServerSteps{
	anyServer: {there("See the state of this client's NFSv4 session, and whether callbacks reach it")},
}

var seeTransferSize = diagnosis.ServerSteps{
	anyServer: {there("If the sizes stay small, see its largest READ and WRITE")},
	ganesha:   {there("If the sizes stay small, see the export's limits", "grep -riE 'max(read|write)' /etc/ganesha")},
}

var readServerLog = diagnosis.ServerSteps{
	anyServer: {there("Read its log and its alerts for that time")},
	ganesha: {
		there("Read Ganesha's log", "journalctl -u nfs-ganesha -b | tail", "tail -50 /var/log/ganesha/ganesha.log"),
	},
	ontap:      {there("Read ONTAP's events for that time", "event log show")},
	powerScale: {there("Read the cluster's state and its events", "isi status", "isi event groups list")},
	vast:       {there("Read the alarms and events for that time in VAST's management system")},
}
