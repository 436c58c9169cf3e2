package facts

// Log is what kernel logs, traces and programs' messages told about a host.
type Log struct {
	Events []Event `json:"events,omitempty"`
}

// Event is a recognised message, with its repeats folded into it.
type Event struct {
	// Signature is the identifier of the record that matched.
	Signature string `json:"signature" redact:"public"`
	// Fields holds what the pattern captured, such as "device" or "status".
	Fields map[string]string `json:"fields,omitempty" redact:"keys=public,[server]=place,[client]=place,[export]=place,[file]=file"`
	Count  int               `json:"count"`
	First  Moment            `json:"first,omitzero"`
	Last   Moment            `json:"last,omitzero"`
	// Rapid counts the repeats that came less than four minutes after the one before, which is too
	// soon for the five-minute idle timer of an RPC connection.
	Rapid int `json:"rapid,omitempty"`
	// Samples quotes a few of the lines, the first and the last among them.
	Samples []Source `json:"samples,omitempty"`
}
