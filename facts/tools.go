package facts

import (
	"net/netip"
	"time"
)

// Tools is what the pasted runs of other programs showed.
type Tools struct {
	Runs []ToolRun `json:"runs,omitempty"`
	// Links are the fabric's links, as iblinkinfo and ibnetdiscover list them.
	Links []FabricLink `json:"links,omitempty"`
	// Workloads are nfsiostat's reports and those of the mountstats program, and Transfers dd's and fio's.
	Workloads []Workload     `json:"workloads,omitempty"`
	Transfers []FileTransfer `json:"transfers,omitempty"`
	// DevicePlugin comes from the log of Kubernetes' RDMA shared device plugin.
	DevicePlugin *DevicePlugin `json:"device_plugin,omitempty"`
}

// DevicePlugin is the outcome of the plugin's last search for devices.
type DevicePlugin struct {
	// Offered is the size of its largest resource, and nil if the log does not say.
	Offered       *int   `json:"offered,omitempty"`
	OfferedSource Source `json:"offered_source,omitzero"`
	// Missing is a file of /dev/infiniband that an adapter lacks, as every adapter without RDMA does.
	Missing       string `json:"missing,omitempty"`
	MissingSource Source `json:"missing_source,omitzero"`
}

// ToolFamily groups the programs that share their options and messages.
type ToolFamily string

// The families. A run has none when its only lines are ones that several families print.
const (
	Perftest  ToolFamily = "perftest"
	Pingpong  ToolFamily = "pingpong"
	Rping     ToolFamily = "rping"
	CMExample ToolFamily = "rdma_cm example" // ucmatose, udaddy, rdma_client and rdma_server
	Qperf     ToolFamily = "qperf"
	// VerbsQuery is ibv_devinfo and ibv_devices, and FabricQuery the programs of infiniband-diags.
	VerbsQuery  ToolFamily = "verbs query"
	FabricQuery ToolFamily = "fabric query"
)

// ToolRun is one run of a program such as perftest, rping or pingpong, at one end.
type ToolRun struct {
	Family  ToolFamily `json:"family,omitempty"`
	Program string     `json:"program,omitempty"`
	Version string     `json:"version,omitempty"`
	Role    Role       `json:"role,omitempty"`
	// Typed says that the command line was shown, so that an option missing from Options was not given.
	Typed bool `json:"typed,omitempty"`
	// Options holds the command line's options by meaning. A flag has an empty value.
	Options map[ToolOption]string `json:"options,omitempty"`
	// Settings holds what the program said that it used.
	Settings map[ToolOption]string `json:"settings,omitempty"`
	// Address is the server's name or address: the one to call, or the one to listen on.
	Address string       `json:"address,omitempty" redact:"place"`
	Local   *ToolAddress `json:"local,omitempty"`
	Remote  *ToolAddress `json:"remote,omitempty"`

	// Measuring is the line after which the transfers began, unless they were seen to end.
	Measuring *Source `json:"measuring,omitempty"`
	// Result is the last result: in a sweep, that of the largest size that completed.
	Result *ToolResult `json:"result,omitempty"`
	// Disconnected is where an established connection was reported closed.
	Disconnected *Source `json:"disconnected,omitempty"`
	// Errors are in the order printed, without repeats.
	Errors []ToolError `json:"errors,omitempty"`
	// Source is the command line, or else the run's first line.
	Source Source `json:"source,omitzero"`
}

// ToolOption names a setting of a test, whichever letter a program gives it.
type ToolOption string

// The settings that matter to a diagnosis.
const (
	OptionDevice        ToolOption = "device"
	OptionDevicePort    ToolOption = "device port"
	OptionGIDIndex      ToolOption = "GID index"
	OptionMTU           ToolOption = "MTU"
	OptionServicePort   ToolOption = "port number"
	OptionSize          ToolOption = "message size"
	OptionAllSizes      ToolOption = "all sizes"
	OptionIterations    ToolOption = "iterations"
	OptionDuration      ToolOption = "duration"
	OptionQueuePairs    ToolOption = "queue pairs"
	OptionConnection    ToolOption = "connection type"
	OptionBidirectional ToolOption = "bidirectional"
	OptionRDMACM        ToolOption = "rdma_cm"
	OptionGPUMemory     ToolOption = "GPU memory"
	OptionTransport     ToolOption = "transport"
	OptionLinkLayer     ToolOption = "link layer"
)

// ToolAddress is one end of a connection, as a test printed it.
type ToolAddress struct {
	LID int `json:"lid"`
	QPN int `json:"qpn"`
	PSN int `json:"psn"`
	// GID is invalid when none was printed, and "::" when the test used none.
	GID    netip.Addr `json:"gid,omitzero"`
	Source Source     `json:"source,omitzero"`
}

// ToolResult shows that a test's transfers completed. Its figures are 0 where it printed none.
type ToolResult struct {
	Bytes         int     `json:"bytes,omitempty"`
	BitsPerSecond float64 `json:"bits_per_second,omitempty"`
	// Latency is in nanoseconds.
	Latency time.Duration `json:"latency,omitempty"`
	Source  Source        `json:"source,omitzero"`
}

// ToolError is a complaint of a program.
type ToolError struct {
	Kind ToolErrorKind `json:"kind"`
	// Vague marks a line that only says which larger step failed.
	Vague bool `json:"vague,omitempty"`
	// Subject is what the line names: a device, a call, an address, a state or an option.
	Subject string `json:"subject,omitempty"`
	// Event is the rdma_cm event of a ToolCMEvent.
	Event int `json:"event,omitempty"`
	// Status is that of the event or the completion, and 0 when it was not printed.
	Status      int    `json:"status,omitempty"`
	VendorError uint32 `json:"vendor_error,omitempty"`
	Errno       int    `json:"errno,omitempty"`
	Count       int    `json:"count"`
	Source      Source `json:"source,omitzero"`
}

// ToolErrorKind says what a program complained of.
type ToolErrorKind string

// The kinds, roughly in the order in which a run can meet them.
const (
	ToolUsage           ToolErrorKind = "bad usage"
	ToolUnsupported     ToolErrorKind = "feature not supported"
	ToolLibrary         ToolErrorKind = "library not loaded"
	ToolListDevices     ToolErrorKind = "list devices"
	ToolNoDevices       ToolErrorKind = "no devices"
	ToolNoSuchDevice    ToolErrorKind = "no such device"
	ToolOpenDevice      ToolErrorKind = "open device"
	ToolQueryDevice     ToolErrorKind = "query device"
	ToolQueryPort       ToolErrorKind = "query port"
	ToolPortState       ToolErrorKind = "port not active"
	ToolNoLID           ToolErrorKind = "no LID"
	ToolNoGID           ToolErrorKind = "no GID"
	ToolGIDFamilies     ToolErrorKind = "GIDs of two families"
	ToolRegisterMemory  ToolErrorKind = "register memory"
	ToolCreateQueue     ToolErrorKind = "create queue"
	ToolResolveName     ToolErrorKind = "resolve name"
	ToolSocketListen    ToolErrorKind = "listen on TCP"
	ToolSocketConnect   ToolErrorKind = "connect over TCP"
	ToolEndsDiffer      ToolErrorKind = "ends differ"
	ToolCMChannel       ToolErrorKind = "open rdma_cm"
	ToolCMAddress       ToolErrorKind = "bind or resolve address"
	ToolCMCall          ToolErrorKind = "rdma_cm call"
	ToolCMEvent         ToolErrorKind = "rdma_cm event"
	ToolSetPath         ToolErrorKind = "set path" // the step to RTR, or an address handle
	ToolModifyQueue     ToolErrorKind = "modify queue pair"
	ToolPost            ToolErrorKind = "post or poll"
	ToolCompletion      ToolErrorKind = "completion"
	ToolSilence         ToolErrorKind = "nothing arrived"
	ToolWrongData       ToolErrorKind = "wrong data"
	ToolPeerLeft        ToolErrorKind = "peer left"
	ToolCPUFrequency    ToolErrorKind = "CPU frequency"
	ToolNoReport        ToolErrorKind = "no report"
	ToolTeardown        ToolErrorKind = "teardown"
	ToolCrash           ToolErrorKind = "crash"
	ToolNoUMAD          ToolErrorKind = "no umad"
	ToolOpenUMAD        ToolErrorKind = "open umad port"
	ToolQueryUnanswered ToolErrorKind = "management query unanswered"
)

// FabricLink is a link between two ports of an InfiniBand fabric.
type FabricLink struct {
	// Node is the description of the switch or adapter that has the port.
	Node  string    `json:"node,omitempty" redact:"place"`
	GUID  string    `json:"guid,omitempty"`
	LID   int       `json:"lid,omitempty"`
	Port  int       `json:"port"`
	State PortState `json:"state"`
	Width int       `json:"width,omitempty"`
	// LaneRate is in Gb/s.
	LaneRate float64 `json:"lane_rate,omitempty"`
	Peer     string  `json:"peer,omitempty" redact:"place"`
	PeerGUID string  `json:"peer_guid,omitempty"`
	PeerLID  int     `json:"peer_lid,omitempty"`
	PeerPort int     `json:"peer_port,omitempty"`
	// Filtered says that other links may have been left out of the listing.
	Filtered bool `json:"filtered,omitempty"`
	// LimitsUnknown is set where the program never says what a link could be.
	LimitsUnknown bool `json:"limits_unknown,omitempty"`
	// CouldBe is the width or speed that both ports support, where the link runs below it.
	CouldBe string `json:"could_be,omitempty"`
	// Unexpected is what ibdiagnet objected to, such as "width 1x".
	Unexpected string `json:"unexpected,omitempty"`
	Source     Source `json:"source,omitzero"`
}
