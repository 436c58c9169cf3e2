package facts

// Probe is what the product's own NFS client saw of a server.
type Probe struct {
	// NotRun says why the RDMA part could not be tried at all.
	NotRun string `json:"not_run,omitempty"`
	// Endpoint is what the connection manager selected on this host.
	Endpoint *Endpoint `json:"endpoint,omitempty"`
	// ProvenToServer and ProvenFromServer are the largest messages that crossed RDMA, in bytes.
	ProvenToServer   int `json:"proven_to_server,omitempty"`
	ProvenFromServer int `json:"proven_from_server,omitempty"`
	// CounterChanges is how far the port's counters rose during our own transfers.
	CounterChanges Counters `json:"counter_changes,omitempty"`
}

// CallFailure says how a call of the product's own NFS client failed.
type CallFailure struct {
	// TimedOut says that our own deadline passed in silence.
	TimedOut bool         `json:"timed_out,omitempty"`
	RDMA     *RDMAFailure `json:"rdma,omitempty"`
	// Errno is a socket's error.
	Errno int `json:"errno,omitempty"`
	// NFSStatus is the server's answer, when it gave one.
	NFSStatus int    `json:"nfs_status,omitempty"`
	Message   string `json:"message"`
}
