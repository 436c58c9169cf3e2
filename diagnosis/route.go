package diagnosis

// Route is the drawing of one direction of the way between a host and its server.
type Route struct {
	Title string `json:"title"`
	// Direction is "out", towards the server, or "back".
	Direction string     `json:"direction"`
	Hops      []RouteHop `json:"hops"`
	// Notes say where the drawing ends early, or is unsure.
	Notes []string `json:"notes,omitempty"`

	Host    string   `json:"host,omitempty"`
	Targets []string `json:"targets,omitempty"`
}

// RouteHop is a host, a switch or a router.
type RouteHop struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// ID is the same in every host's report: a GUID or an address. A silent hop has none.
	ID string `json:"id,omitempty"`
	Mark
	// Link leads to the next hop. The last hop has one only if the way breaks off there.
	Link *RouteLink `json:"link,omitempty"`
}

// RouteLink joins two hops. Its ports are empty where they are not known.
type RouteLink struct {
	FromPort string `json:"from_port,omitempty"`
	ToPort   string `json:"to_port,omitempty"`
	Mark
}

// Mark is what is written beside a hop or a link.
type Mark struct {
	Detail string `json:"detail,omitempty"`
	// Status is empty unless there is a Trouble.
	Status  Status `json:"status,omitempty"`
	Trouble string `json:"trouble,omitempty"`
}

// Blame adds a trouble in a few words, such as "runs at 1x".
func (m *Mark) Blame(severity Severity, trouble string) {
	if m.Trouble != "" {
		trouble = m.Trouble + "; " + trouble
	}
	m.Trouble = trouble
	if m.Status != StatusFault && m.Status != StatusWarning || severity == Fault {
		m.Status = severity.status()
	}
}

// Draw adds routes to the report.
func (p *Pass) Draw(routes ...Route) {
	for _, route := range routes {
		if len(route.Hops) > 0 {
			route.Host = p.Host.Name
			p.tally.routes = append(p.tally.routes, route)
		}
	}
}
