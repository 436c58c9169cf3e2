package facts

// Traffic is one run of the verbs traffic tests.
type Traffic struct {
	// Peer is the other host, and empty for a loopback test.
	Peer string `json:"peer,omitempty"`
}
