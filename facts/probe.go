package facts

import (
	"slices"
	"time"
)

// Probe is what the built-in NFS client saw of a server. Durations are in nanoseconds.
type Probe struct {
	// Finished is false in the partial results of a probe that was cut short.
	Finished bool `json:"finished"`
	// NotRun says why the RDMA part could not be tried at all.
	NotRun string `json:"not_run,omitempty"`
	// Endpoint is what the connection manager selected on this host.
	Endpoint *Endpoint `json:"endpoint,omitempty"`
	// Connects lists every RDMA connect, and Nulls the first call on each new connection.
	Connects []Attempt `json:"connects,omitempty"`
	Nulls    []Attempt `json:"nulls,omitempty"`

	// ToServer and FromServer are the calls of rising size.
	ToServer   Climb `json:"to_server,omitzero"`
	FromServer Climb `json:"from_server,omitzero"`
	// ProvenToServer and ProvenFromServer are the largest messages that crossed RDMA, in bytes.
	ProvenToServer   int `json:"proven_to_server,omitempty"`
	ProvenFromServer int `json:"proven_from_server,omitempty"`
	// Repeats are calls of one size, made when the port's counters showed retransmissions.
	Repeats []Attempt `json:"repeats,omitempty"`
	// CounterChanges is how far the port's counters rose during our own transfers.
	CounterChanges Counters `json:"counter_changes,omitempty"`

	Timing Timing `json:"timing,omitzero"`

	// Pings sums up the calls of the ping command.
	Pings *Pings `json:"pings,omitempty"`

	TCP TCPProbe `json:"tcp,omitzero"`
	// NextHop and Lookup are looked into only when the server does not answer as it should.
	NextHop *NextHop    `json:"next_hop,omitempty"`
	Lookup  *NameLookup `json:"lookup,omitempty"`

	// Maker is whose server the replies show it to be.
	Maker Maker `json:"maker,omitempty" redact:"public"`

	ExportOverRDMA *ExportAccess `json:"export_over_rdma,omitempty"`
	ExportOverTCP  *ExportAccess `json:"export_over_tcp,omitempty"`
	// Space is that of a mounted export's file system, asked over TCP.
	Space *Space `json:"space,omitempty"`
	// Offered is the server's own list of exports, fetched when the export could not be reached, or none was named.
	Offered *ExportList `json:"offered,omitempty"`
	// Mountd is the call that asked for that list. Its Operation is "rpcbind" if it did not get as far as mountd.
	Mountd *Attempt `json:"mountd,omitempty"`
	// Versions is how each NFS version that was tried fared with a wanted export, over RDMA if that could be used.
	Versions []ExportAccess `json:"versions,omitempty"`
	// V4Path is an end of the export's path that NFSv4 finds, where it does not find the whole.
	V4Path string `json:"v4_path,omitempty" redact:"place"`
	// Flavours are the values of sec= that the export takes. They are asked for only where sec=sys will not do.
	Flavours []string `json:"flavours,omitempty" redact:"public"`
	// LeftSession says that an NFSv4.1 session could not be removed, and stays until its lease ends.
	LeftSession bool `json:"left_session,omitempty"`
}

// Connected reports whether the server answered a call over RDMA.
func (p *Probe) Connected() bool {
	for _, null := range p.Nulls {
		if null.Arrived() {
			return true
		}
	}
	return false
}

// Calls returns every call over RDMA that was timed.
func (p *Probe) Calls() []Attempt {
	return slices.Concat(p.Nulls, p.ToServer.Steps, p.FromServer.Steps, p.Repeats)
}

// Stalls counts the calls that took at least a retransmission timeout longer than their size explains.
func (p *Probe) Stalls() (stalls int) {
	const (
		retransmission = 250 * time.Millisecond // a little under the built-in client's ACK timeout
		perKiB         = time.Millisecond       // slower than Soft-RoCE under emulation
	)
	for _, call := range p.Calls() {
		if call.Took > retransmission+time.Duration(call.Size>>10)*perKiB {
			stalls++
		}
	}
	return stalls
}

// Attempt is one connect or one call.
type Attempt struct {
	// Size is the length in bytes of the message, or of the file data in it.
	Size int `json:"size,omitempty"`
	// Began is zero in the bundles of the first release.
	Began   time.Time     `json:"began,omitzero"`
	Took    time.Duration `json:"took"`
	Failure *CallFailure  `json:"failure,omitempty"`
}

// Arrived reports whether an answer came, if only a refusal.
func (a Attempt) Arrived() bool { return a.Failure == nil || a.Failure.Answered() }

// Climb is a series of calls of rising size in one direction. A size that is lost is tried once more.
type Climb struct {
	// Method is the call that carried the last size: "NULL", "TEST_STATEID", "READ" or "READDIR".
	Method string    `json:"method,omitempty"`
	Steps  []Attempt `json:"steps,omitempty"`
	// File is the user's file that a search chose for the READs, below the export.
	File string `json:"file,omitempty" redact:"file"`
	// Lost is the size that failed twice, while small calls were answered after each failure.
	Lost int `json:"lost,omitempty"`
	// Stopped says what else ended the climb early, or kept it from starting.
	Stopped string `json:"stopped,omitempty"`
}

// Pings sums up equal calls that were made at intervals. The times are those of the answered ones.
type Pings struct {
	Sent      int           `json:"sent"`
	Answered  int           `json:"answered"`
	Min       time.Duration `json:"min"`
	Mean      time.Duration `json:"mean"`
	Max       time.Duration `json:"max"`
	Deviation time.Duration `json:"deviation"`
	// LastLoss is how the last unanswered call ended.
	LastLoss *CallFailure `json:"last_loss,omitempty"`
}

// TCPProbe is what the server's address does besides RDMA.
type TCPProbe struct {
	Port int `json:"port,omitempty"`
	// NFS is a NULL call on that port.
	NFS *Attempt `json:"nfs,omitempty"`
	// RPCBind and Echo are tried when NFS does not answer: a question to rpcbind, and an ICMP echo.
	RPCBind *Attempt `json:"rpcbind,omitempty"`
	Echo    *Attempt `json:"echo,omitempty"`
	// RegisteredPort is NFS's TCP port according to rpcbind, and 0 if it knows none.
	RegisteredPort int `json:"registered_port,omitempty"`
}

// ExportAccess is an attempt to reach the export's root, as a mount would.
type ExportAccess struct {
	// Version is the NFS version that reached the export. After a Failure it is another than the mount's,
	// except in Probe.Versions, where it is the one that was tried.
	Version string       `json:"version,omitempty"`
	Failure *CallFailure `json:"failure,omitempty"`
	// MaxRead and MaxWrite are the server's limits, in bytes.
	MaxRead  int `json:"max_read,omitempty"`
	MaxWrite int `json:"max_write,omitempty"`
}

// Space is what df shows, in bytes and inodes. A total is 0 where the server does not count.
type Space struct {
	Total      uint64 `json:"total"`
	Available  uint64 `json:"available"`
	Inodes     uint64 `json:"inodes"`
	FreeInodes uint64 `json:"free_inodes"`
}

// ExportList is what "showmount -e" shows.
type ExportList struct {
	Exports []OfferedExport `json:"exports"`
	// FromRoot says that mountd gave no list, and these are the directories in NFSv4's root. Their clients are unknown.
	FromRoot bool `json:"from_root,omitempty"`
}

// OfferedExport is a path and the clients that may mount it. No clients means all.
type OfferedExport struct {
	Path    string   `json:"path" redact:"place"`
	Clients []string `json:"clients,omitempty" redact:"place"`
}

// CallFailure says how a call of the built-in NFS client failed.
type CallFailure struct {
	// Operation is the step that failed, such as "READ" or "MNT".
	Operation string `json:"operation,omitempty"`
	// Connecting says that no connection came about, so that the call was never sent.
	Connecting bool `json:"connecting,omitempty"`
	// TimedOut says that our own deadline passed in silence.
	TimedOut bool         `json:"timed_out,omitempty"`
	RDMA     *RDMAFailure `json:"rdma,omitempty"`
	// Errno is a socket's error.
	Errno int `json:"errno,omitempty"`

	// NFSStatus is the server's answer, when it gave one.
	NFSStatus int `json:"nfs_status,omitempty"`
	// AcceptStatus and AuthStatus say why the server did not run the call (RFC 5531).
	AcceptStatus int `json:"accept_status,omitempty"`
	AuthStatus   int `json:"auth_status,omitempty"`
	// HeaderError is the code of an RDMA_ERROR reply: 1 for ERR_VERS, 2 for ERR_CHUNK.
	HeaderError int `json:"header_error,omitempty"`
	// Malformed says that a reply came and made no sense.
	Malformed bool `json:"malformed,omitempty"`

	// Obstacle is set when the failure comes from a limit of the built-in client, which the kernel's does not
	// share, or from a passing state of the server. It completes "not checked, because ...".
	Obstacle string `json:"obstacle,omitempty"`
	Message  string `json:"message"`
}

// Answered reports whether the failure is a well-formed answer of the server, which proves the transport.
func (f *CallFailure) Answered() bool {
	return f.NFSStatus != 0 || f.AcceptStatus != 0 || f.AuthStatus != 0 || f.HeaderError != 0
}
