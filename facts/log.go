package facts

// Log is what kernel logs, traces and programs' messages told about a host.
type Log struct {
	Events []Event `json:"events,omitempty"`
	// FromBoot says that the log holds the kernel's start, so that a driver which it does not show was not loaded.
	FromBoot bool `json:"from_boot,omitempty"`
	// Functions lists the PCI functions that the kernel found, but for bridges and the processor's own.
	Functions []LoggedFunction `json:"functions,omitempty"`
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

// LoggedFunction is a PCI function as the kernel announces it.
type LoggedFunction struct {
	Address string `json:"address"`
	Vendor  int    `json:"vendor"`
	Device  int    `json:"device"`
	// Class has the base class and the subclass, as 0x0108 for an NVMe drive.
	Class int `json:"class"`
}
