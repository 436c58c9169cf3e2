package facts

// EthernetLink is what a physical interface and its module say of their cable.
type EthernetLink struct {
	Interface string `json:"interface"`
	// Idle is set for a slave that carries none of the port's packets: a standby, or another port's own.
	Idle bool `json:"idle,omitempty"`
	// Status is read only while there is no carrier.
	Status LinkStatus `json:"status,omitzero"`
	// Optics is nil for a copper cable, and without root.
	Optics *Optics `json:"optics,omitempty"`
	// Counters are named as by ethtool -S, and CounterChanges is how far they rose during a live run.
	Counters       Counters `json:"counters,omitempty" redact:"keys=public"`
	CounterChanges Counters `json:"counter_changes,omitempty" redact:"keys=public"`
}

// Optics is what an optical module measures. A limit is that of the module's own warning, and 0 if it names none.
type Optics struct {
	// Received and Sent are the light of each lane, in milliwatts.
	Received      []float64 `json:"received,omitempty"`
	Sent          []float64 `json:"sent,omitempty"`
	LeastReceived float64   `json:"least_received,omitempty"`
	MostReceived  float64   `json:"most_received,omitempty"`
	LeastSent     float64   `json:"least_sent,omitempty"`
	Celsius       float64   `json:"celsius,omitempty"`
	MostCelsius   float64   `json:"most_celsius,omitempty"`
}

// LinkStatus is an adapter's own account of its link, as mlxlink and ethtool print it.
type LinkStatus struct {
	// Trouble is empty if the adapter sees none, or one that has no kind here.
	Trouble LinkTrouble `json:"trouble,omitempty" redact:"public"`
	// Text is in the words of the firmware or of ethtool.
	Text   string `json:"text,omitempty"`
	Source Source `json:"source,omitzero"`
}

// LinkTrouble is a kind of reason for a link that is down or impaired.
type LinkTrouble string

// The kinds.
const (
	LinkClosed      LinkTrouble = "closed by command"
	LinkNoCable     LinkTrouble = "no cable"
	LinkNoPartner   LinkTrouble = "no partner"
	LinkNoAgreement LinkTrouble = "no agreement" // on speed or FEC, or in training
	LinkBadSignal   LinkTrouble = "bad signal"
	LinkBadCable    LinkTrouble = "cable rejected"
	LinkTooHot      LinkTrouble = "module too hot"
	LinkSlowed      LinkTrouble = "speed lowered"
)
