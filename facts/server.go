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

	Exports []Export `json:"exports,omitempty"`
	// ExportList is set when Exports is the whole table in effect.
	ExportList *Source `json:"export_list,omitempty"`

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
