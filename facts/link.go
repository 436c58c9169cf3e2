package facts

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
