package facts

import "net/netip"

// Server describes the NFS server on this host.
type Server struct {
	Threads       *int   `json:"threads,omitempty"`
	ThreadsSource Source `json:"threads_source,omitzero"`
	// ThreadsInRDMA quotes the threads that were found blocked inside the RDMA transport.
	ThreadsInRDMA []Source `json:"threads_in_rdma,omitempty"`
	// ThreadsFrozen quotes those that wait for a frozen file system.
	ThreadsFrozen []Source `json:"threads_frozen,omitempty"`

	Listeners []Listener `json:"listeners,omitempty"`
	// ListenerList is set when portlist was seen, so that an empty list means "none".
	ListenerList *Source `json:"listener_list,omitempty"`
	// ListenAddresses are those of the RDMA listeners, wildcards too. portlist does not show them.
	ListenAddresses []netip.Addr `json:"listen_addresses,omitempty"`

	// Mountd is nil unless nfsd runs and all of the host's processes can be seen.
	Mountd *Mountd `json:"mountd,omitempty"`

	Exports []Export `json:"exports,omitempty"`
	// ExportList is set when Exports is the whole table in effect.
	ExportList *Source `json:"export_list,omitempty"`
	// SpacedExports are the entries of /etc/exports that have a space between a client and its options.
	SpacedExports []Export `json:"spaced_exports,omitempty"`
	// ExportRoot is nfs.conf's rootdir, under which the exported paths lie.
	ExportRoot string `json:"export_root,omitempty" redact:"place"`

	// Config holds the keys of the [nfsd] section of nfs.conf. It is nil if that was not read.
	Config map[string]Setting `json:"config,omitzero"`
	// ConfigComplete says that every file that feeds Config was read.
	ConfigComplete bool `json:"config_complete,omitempty"`
	// StartupHooks are lines outside nfs.conf that add an RDMA listener when the server starts.
	StartupHooks []Source `json:"startup_hooks,omitempty"`
	// BootHooks add it only when the host boots, and IgnoredHooks are in files that systemd does not use.
	BootHooks    []Source `json:"boot_hooks,omitempty"`
	IgnoredHooks []Source `json:"ignored_hooks,omitempty"`
	// DroppedSetting bears on RDMA and is not in Config: nfs-utils drops a last line that has no newline.
	DroppedSetting *Setting `json:"dropped_setting,omitempty"`
	// Services holds the ports that /etc/services gives for "nfsrdma" and for the names in Config.
	// A name that it lacks has port 0.
	Services map[string]int `json:"services,omitempty"`
	// UtilsVersion is that of nfs-utils, such as "2.6.2".
	UtilsVersion string `json:"utils_version,omitempty"`
	// StartedBySystemd says that the service is enabled, so that nfs.conf decides how it next starts.
	StartedBySystemd bool `json:"started_by_systemd,omitempty"`
	// StartedByNfsdctl says that the service runs nfsdctl before it tries rpc.nfsd.
	StartedByNfsdctl bool `json:"started_by_nfsdctl,omitempty"`

	// Settings are svcrdma's: max_requests and max_req_size.
	Settings Counters `json:"settings,omitempty"`
	// Counters holds svcrdma's rdma_stat_* and nfsd's rpc_calls, rpc_bad_format and rpc_bad_auth.
	Counters Counters `json:"counters,omitempty" redact:"keys=public"`
	// CounterChanges is how far each counter rose during a live run.
	CounterChanges Counters       `json:"counter_changes,omitzero"`
	Clients        []ServerClient `json:"clients,omitempty"`
	// ClientsComplete says that Clients has every NFSv4 client.
	ClientsComplete bool               `json:"clients_complete,omitempty"`
	Connections     []ServerConnection `json:"connections,omitempty"`
	// ConnectionsComplete says that the RDMA connections were listed as well as those over TCP.
	ConnectionsComplete bool `json:"connections_complete,omitempty"`

	Inspection *ServerInspection `json:"inspection,omitempty"`
	// Asked is the one client that the run was asked about.
	Asked *AskedClient `json:"asked,omitempty"`
}

// MountdState says how the daemon that answers nfsd's questions about exports is doing.
type MountdState string

// The states. MountdBlocked is an uninterruptible wait, which may be brief.
const (
	MountdRunning MountdState = "running"
	MountdGone    MountdState = "gone"
	MountdStopped MountdState = "stopped"
	MountdBlocked MountdState = "blocked"
)

// Mountd is rpc.mountd, or nfsv4.exportd in its place.
type Mountd struct {
	State  MountdState `json:"state" redact:"public"`
	Source Source      `json:"source,omitzero"`
}

// ServerConnection is an open connection to nfsd.
type ServerConnection struct {
	Client netip.Addr `json:"client"`
	// Protocol is "rdma" or "tcp".
	Protocol string `json:"protocol"`
}

// AskedClient is a client as its server sees it.
type AskedClient struct {
	Address netip.Addr `json:"address"`
	// Path leads from the server to the client.
	Path *Path `json:"path,omitempty"`
}

// ServerInspection holds what only the running server shows, and may take seconds to see.
type ServerInspection struct {
	// MountdWaits quotes the kernel's requests that mountd left unanswered for seconds, or its own long wait.
	MountdWaits   []Source       `json:"mountd_waits,omitempty"`
	MountdAnswers []MountdAnswer `json:"mountd_answers,omitempty"`
	// SoundFolders counts the exported folders that were looked at and are not among BadFolders.
	SoundFolders int            `json:"sound_folders,omitempty"`
	BadFolders   []ExportFolder `json:"bad_folders,omitempty"`
	// Unapplied lists how the files of exports differ from the table in effect, if they were edited since.
	Unapplied []ExportChange `json:"unapplied,omitempty"`
	Firewall  []FirewallTest `json:"firewall,omitempty"`
	// StuckPID is a process of an earlier run that still waits for a folder. Nothing was inspected then.
	StuckPID int `json:"stuck_pid,omitempty"`
}

// MountdAnswer is what mountd last told the kernel about an address.
type MountdAnswer struct {
	Address netip.Addr `json:"address"`
	// Clients are the exports' names, networks and netgroups that the address belongs to. It may be none.
	Clients []string `json:"clients,omitempty" redact:"place"`
}

// FolderTrouble is what is wrong with an exported folder.
type FolderTrouble string

// The troubles.
const (
	FolderMissing   FolderTrouble = "missing"
	FolderUnmounted FolderTrouble = "not mounted"
	FolderFull      FolderTrouble = "full"
	FolderNoInodes  FolderTrouble = "out of inodes"
	FolderFails     FolderTrouble = "failing"
	FolderHangs     FolderTrouble = "not answering"
)

// ExportFolder is an exported folder that has some trouble.
type ExportFolder struct {
	Path    string        `json:"path" redact:"place"`
	Trouble FolderTrouble `json:"trouble" redact:"public"`
	// MountPoint is that of the file system which holds the folder, or should.
	MountPoint string `json:"mount_point,omitempty" redact:"place"`
	Source     Source `json:"source,omitzero"`
}

// ExportChange is an export that was "added", "removed" or "changed".
type ExportChange struct {
	Kind   string `json:"kind" redact:"public"`
	Export Export `json:"export"`
}

// Listener is a line of nfsd's portlist.
type Listener struct {
	Protocol string `json:"protocol"`
	Port     int    `json:"port"`
	Source   Source `json:"source,omitzero"`
}

// Export offers one directory to one set of clients.
type Export struct {
	Path    string   `json:"path" redact:"place"`
	Clients string   `json:"clients" redact:"place"`
	Options []string `json:"options,omitempty"`
	Source  Source   `json:"source,omitzero"`
}

// Setting is a value from a configuration file.
type Setting struct {
	Value  string `json:"value"`
	Source Source `json:"source,omitzero"`
}

// ServerClient is an NFSv4 client that holds state on the server. NFSv3 clients hold none.
type ServerClient struct {
	Address netip.Addr `json:"address,omitzero"`
	Version string     `json:"version,omitempty"`
	// Status is "confirmed", "unconfirmed", "courtesy" or "expirable".
	Status string `json:"status,omitempty"`
	// Callback is the state of the channel back to the client: "UP", "DOWN", "FAULT" or "UNKNOWN".
	Callback string `json:"callback,omitempty"`
	// SinceRenewal is in seconds.
	SinceRenewal *int   `json:"since_renewal,omitempty"`
	Source       Source `json:"source,omitzero"`
}
