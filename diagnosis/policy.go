package diagnosis

// Policy is what a site says about conditions, by their codes. The zero value says nothing.
type Policy struct {
	// Links add to the causes that the conditions declare.
	Links []Link
	// Accepted holds the site's reason to put up with a condition. Its findings are then information,
	// unless they explain one that is not accepted.
	Accepted map[string]string
	// Runbook holds the site's page about a condition.
	Runbook map[string]string
}

// Link says that one condition can cause another.
type Link struct {
	Cause, Effect string
	// FaultsOnly keeps a mere warning from counting as the cause.
	FaultsOnly bool
}
