package facts

// Server describes the NFS server on this host.
type Server struct {
	Threads   *int       `json:"threads,omitempty"`
	Listeners []Listener `json:"listeners,omitempty"`
	// ListenerList is set when portlist was seen, so that an empty list means "none".
	ListenerList *Source  `json:"listener_list,omitempty"`
	Exports      []Export `json:"exports,omitempty"`
	// Config holds the keys of the [nfsd] section of nfs.conf. It is nil if that was not read.
	Config map[string]Setting `json:"config,omitempty"`
}

// Listener is a line of nfsd's portlist.
type Listener struct {
	Protocol string `json:"protocol"`
	Port     int    `json:"port"`
	Source   Source `json:"source,omitzero"`
}

// Export offers one directory to one set of clients.
type Export struct {
	Path    string   `json:"path"`
	Clients string   `json:"clients"`
	Options []string `json:"options,omitempty"`
	Source  Source   `json:"source,omitzero"`
}

// Setting is a value from a configuration file.
type Setting struct {
	Value  string `json:"value"`
	Source Source `json:"source,omitzero"`
}
