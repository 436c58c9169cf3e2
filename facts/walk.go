package facts

import (
	"fmt"
	"net/netip"
	"strings"
	"time"
)

// Walk is what was seen of the switches and routers between a host and one server.
type Walk struct {
	// Fabric is spelled as in Endpoint.
	Fabric string `json:"fabric,omitempty" redact:"public"`
	// Targets names the targets whose traffic goes this way. A walk to a LID, or a pasted one, has none.
	Targets []string `json:"targets,omitempty" redact:"place"`
	// Address and LID are the server's, where they are known.
	Address netip.Addr `json:"address,omitzero"`
	LID     int        `json:"lid,omitempty"`
	// Device and Port are where the walk began.
	Device string `json:"device,omitempty"`
	Port   int    `json:"port,omitempty"`

	// Out leads to the server, and Back from it. A way that was not walked has no hops.
	Out  Way `json:"out,omitzero"`
	Back Way `json:"back,omitzero"`
	// NotRun says why nothing was walked, and Advice how to get that done.
	NotRun string `json:"not_run,omitempty"`
	Advice string `json:"advice,omitempty"`
	// Finished is false for a walk that the deadline cut short.
	Finished bool `json:"finished,omitempty"`
	// Queries counts the packets that were sent.
	Queries int `json:"queries,omitempty"`
	// Interval is the time between the two readings of a counter, in nanoseconds.
	Interval time.Duration `json:"interval,omitempty"`
	// Elsewhere quotes pasted counters of ports that are on no traced way.
	Elsewhere []Source `json:"elsewhere,omitempty"`
	// Probing is set for a walk over Ethernet.
	Probing *Probing `json:"probing,omitempty"`
	// Manager is nil if the subnet manager was not asked.
	Manager *SubnetManager `json:"manager,omitempty"`
}

// SubnetManager is what a query showed of an InfiniBand fabric's manager.
type SubnetManager struct {
	// LID is 0 if no manager has ever configured this host's port.
	LID      int  `json:"lid"`
	Answered bool `json:"answered"`
	// NoPath says that it was asked for the path to the server, and has none.
	NoPath bool   `json:"no_path,omitempty"`
	Source Source `json:"source,omitzero"`
}

// Way is one direction of a walk.
type Way struct {
	// Hops starts with the sender. A link joins the Out of one hop to the In of the next.
	Hops []Hop `json:"hops,omitempty"`
	// End says what happened after the last hop, and is empty if that is not known.
	End    WayEnd `json:"end,omitempty" redact:"public"`
	Source Source `json:"source,omitzero"`
}

// WayEnd is the reason why a way has no more hops.
type WayEnd string

// The reasons.
const (
	WayArrived  WayEnd = "arrived"
	WaySilent   WayEnd = "silent"    // a query got no answer
	WayRefused  WayEnd = "refused"   // a query was answered with an error
	WayNoRoute  WayEnd = "no route"  // the last hop has no way to the destination
	WayLinkDown WayEnd = "link down" // the last hop's Out has no link
	WayLoop     WayEnd = "loop"      // the last hop is an earlier one again
	WayAstray   WayEnd = "astray"    // the last hop is another host than the destination
)

// HopKind is what a hop is.
type HopKind string

// The kinds.
const (
	HopHost   HopKind = "host"
	HopSwitch HopKind = "switch"
	HopRouter HopKind = "router"
)

// Hop is a host, a switch or a router on a way. One that keeps silent has nothing but its Kind.
type Hop struct {
	Kind HopKind `json:"kind" redact:"public"`
	// Name is the hop's own word: InfiniBand's node description, or LLDP's system name.
	Name    string     `json:"name,omitempty" redact:"place"`
	Address netip.Addr `json:"address,omitzero"`
	// GUID is the node's. For a neighbour that LLDP names it is the chassis's address.
	GUID string `json:"guid,omitempty"`
	LID  int    `json:"lid,omitempty"`
	// Adaptive is set for a switch that may choose another port than its table's.
	Adaptive bool `json:"adaptive,omitempty"`
	// Unanswered counts the queries to the hop that were lost.
	Unanswered int `json:"unanswered,omitempty"`
	// Probes is set for a router, and for the server of a walk over Ethernet.
	Probes *HopProbes `json:"probes,omitempty"`
	// In and Out are the ports by which the traffic enters and leaves, where they are known.
	In     *HopPort `json:"in,omitempty"`
	Out    *HopPort `json:"out,omitempty"`
	Source Source   `json:"source,omitzero"`
}

// HopPort is one end of a link. What is empty was not seen.
type HopPort struct {
	// An InfiniBand port has a Number, and an Ethernet port a Name.
	Number int    `json:"number,omitempty"`
	Name   string `json:"name,omitempty"`

	// Announced is set for the port that LLDP names.
	Announced *Announcement `json:"announced,omitempty"`

	State PortState `json:"state,omitempty" redact:"public"`
	// Active is what the link runs at. Enabled and Supported are the most that this end is set to, and can do.
	Active    LinkRate `json:"active,omitzero"`
	Enabled   LinkRate `json:"enabled,omitzero"`
	Supported LinkRate `json:"supported,omitzero"`

	// Counters is the last reading, and CounterChanges how far each rose in the walk's Interval.
	Counters       Counters `json:"counters,omitzero" redact:"keys=public"`
	CounterChanges Counters `json:"counter_changes,omitzero" redact:"keys=public"`
	// Cleared says that somebody reset the counters between the readings.
	Cleared bool `json:"cleared,omitempty"`
	// CountersUnread says why a port that was asked for its counters has none.
	CountersUnread WayEnd `json:"counters_unread,omitempty" redact:"public"`
	CounterSource  Source `json:"counter_source,omitzero"`
	Source         Source `json:"source,omitzero"`
}

// LinkRate is the width and speed of an InfiniBand link.
type LinkRate struct {
	Width int `json:"width,omitempty"`
	// Speed is the name of a lane's, such as "EDR".
	Speed string `json:"speed,omitempty" redact:"public"`
}

// String writes "4x EDR".
func (r LinkRate) String() string {
	if r.Width == 0 {
		return r.Speed
	}
	return strings.TrimSpace(fmt.Sprintf("%dx %s", r.Width, r.Speed))
}
