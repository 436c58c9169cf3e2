package facts

// Log is what kernel logs, traces and programs' messages told about a host.
type Log struct {
	Events []Event `json:"events,omitempty"`
	// FromBoot says that the log holds the kernel's start, so that a driver which it does not show was not loaded.
	FromBoot bool `json:"from_boot,omitempty"`
	// Functions lists the PCI functions that the kernel found, but for bridges and the processor's own.
	Functions []LoggedFunction `json:"functions,omitempty"`
	// Boots are the starts of the system that the log shows, the earliest first.
	Boots []Boot `json:"boots,omitempty"`
	// End is the time of the last line, recognised or not.
	End Moment `json:"end,omitzero"`
	// NewestFirst says that of two lines the upper one is the later, as journalctl -r prints them.
	NewestFirst bool `json:"newest_first,omitempty"`
}

// Boot is a start of the system.
type Boot struct {
	// Start is the time of its first known line. Its Boot is this one's number.
	Start  Moment `json:"start"`
	ID     string `json:"id,omitempty"`
	Source Source `json:"source,omitzero"`
}

// Event is one episode of a recognised message: its repeats within one boot, with no long pause between them.
type Event struct {
	// Signature is the identifier of the record that matched.
	Signature string `json:"signature" redact:"code"`
	// Fields holds what the pattern captured, such as "device" or "status".
	Fields map[string]string `json:"fields,omitempty" redact:"[server]=place,[client]=place,[export]=place,[file]=file"`
	Count  int               `json:"count"`
	First  Moment            `json:"first,omitzero"`
	Last   Moment            `json:"last,omitzero"`
	// Rapid counts the repeats that came less than four minutes after the one before, which is too
	// soon for the five-minute idle timer of an RPC connection.
	Rapid int `json:"rapid,omitempty"`
	// Merged marks the oldest episodes of a message, made one to bound the memory.
	Merged bool `json:"merged,omitempty"`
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

// Boot returns the start of the boot with that number, or nil if the log does not show it.
func (l *Log) Boot(number int) *Boot {
	if len(l.Boots) == 0 {
		return nil
	}
	if i := number - l.Boots[0].Start.Boot; i >= 0 && i < len(l.Boots) {
		return &l.Boots[i]
	}
	return nil
}

// SinceBoot returns the seconds from the start of a moment's boot, if the log tells.
func (l *Log) SinceBoot(m Moment) (seconds float64, known bool) {
	if m.Uptime != nil {
		return *m.Uptime, true
	}
	boot := l.Boot(m.Boot)
	if boot == nil {
		return 0, false
	}
	since, known := m.Sub(boot.Start)
	return since.Seconds(), known
}
