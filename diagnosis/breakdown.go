package diagnosis

// Breakdown says where the time of a mount's or a server's calls goes.
type Breakdown struct {
	// Title names the mount or the server, and what was timed.
	Title  string  `json:"title"`
	Stages []Stage `json:"stages"`
	// Bottleneck is the name of the stage that limits the most. Summary says so, and what would lift it.
	Bottleneck string `json:"bottleneck,omitempty"`
	Summary    string `json:"summary,omitempty"`

	Host   string `json:"host,omitempty"`
	Target string `json:"target,omitempty"`
}

// Stage is one part of a call's way.
type Stage struct {
	Name string `json:"name"`
	// Status is warning for a stage that is slow, and skipped for one that was not measured.
	Status Status `json:"status"`
	// Seconds is what the stage adds to one call, if that is known.
	Seconds *float64 `json:"seconds,omitempty"`
	// Detail says what it allows or costs.
	Detail string `json:"detail"`
}

// IsSlow reports whether some stage is.
func (b *Breakdown) IsSlow() bool {
	for _, stage := range b.Stages {
		if stage.Status == StatusWarning {
			return true
		}
	}
	return false
}

// ShowBreakdown adds a breakdown to the report.
func (p *Pass) ShowBreakdown(b Breakdown) {
	b.Host, b.Target = p.Host.Name, p.targetName()
	p.tally.breakdowns = append(p.tally.breakdowns, b)
}
