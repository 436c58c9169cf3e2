package facts

import "cmp"

// Stage is the step of an RDMA exchange at which something failed.
type Stage string

// The stages, in the order in which an exchange passes them.
const (
	StageSelect       Stage = "select" // choosing a port, when no connection manager does it
	StageOpen         Stage = "open"   // loading the libraries, opening the device, creating queues
	StageResolveAddr  Stage = "resolve address"
	StageResolveRoute Stage = "resolve route"
	StageConnect      Stage = "connect"
	StageRegister     Stage = "register"
	StagePost         Stage = "post"
	StageComplete     Stage = "complete"
)

var stageWords = map[Stage]string{
	StageSelect:       "choosing an RDMA port",
	StageOpen:         "setting up RDMA",
	StageResolveAddr:  "finding the peer's RDMA address",
	StageResolveRoute: "finding an RDMA route",
	StageConnect:      "the RDMA connect",
	StageRegister:     "locking memory for RDMA",
	StagePost:         "starting the RDMA transfer",
	StageComplete:     "the RDMA transfer",
}

// Words names the stage in a sentence.
func (s Stage) Words() string { return cmp.Or(stageWords[s], string(s)) }

// RDMAFailure holds the raw numbers of a failed verbs or connection manager step.
type RDMAFailure struct {
	Stage Stage `json:"stage"`
	// TimedOut says that our own deadline passed in silence.
	TimedOut bool `json:"timed_out,omitempty"`
	Errno    int  `json:"errno,omitempty"`
	// Event is the rdma_cm event that ended the step. Its status is a reject reason or a negative errno.
	Event       *int `json:"event,omitempty"`
	EventStatus int  `json:"event_status,omitempty"`
	// Completion is the work completion's status; 0 (success) means that none failed.
	Completion  int    `json:"completion,omitempty"`
	VendorError uint32 `json:"vendor_error,omitempty"`
	// OwnFirewall says that nothing was sent, as the host's firewall would have dropped it.
	OwnFirewall bool `json:"own_firewall,omitempty"`
	// Message is the failure in words, with its numbers decoded.
	Message string `json:"message"`
}

// Endpoint is what the connection manager, or the user, selected for one end of a connection.
type Endpoint struct {
	Device string `json:"device"`
	Port   int    `json:"port"`
	// Fabric is "InfiniBand", "RoCE" or "iWARP".
	Fabric   string `json:"fabric,omitempty"`
	Address  string `json:"address,omitempty"`
	GID      string `json:"gid,omitempty"`
	GIDIndex *int   `json:"gid_index,omitempty"`
	// PathMTU is the payload of one packet, in bytes.
	PathMTU int `json:"path_mtu,omitempty"`
	// TrafficClass and ServiceLevel are the route's. On RoCE they are the IP header's ToS and the VLAN's priority.
	TrafficClass *int `json:"traffic_class,omitempty"`
	ServiceLevel *int `json:"service_level,omitempty"`
}
