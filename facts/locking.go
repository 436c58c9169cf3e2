package facts

// Locking is how the services answered that the locks of an NFSv3 mount depend on. One that was not called is nil.
type Locking struct {
	// Lockd and Statd are the server's.
	Lockd *ServiceCall `json:"lockd,omitempty"`
	Statd *ServiceCall `json:"statd,omitempty"`
	// LocalStatd is this host's own.
	LocalStatd *ServiceCall `json:"local_statd,omitempty"`
}

// Works reports whether lockd answered, and no other service failed. l may be nil.
func (l *Locking) Works() bool {
	return l != nil && l.Lockd != nil && !l.Lockd.Failed() && !l.Statd.Failed() && !l.LocalStatd.Failed()
}

// ServiceCall is a NULL call to an RPC service, at the port that rpcbind names.
type ServiceCall struct {
	// Protocol is "tcp" or "udp".
	Protocol string `json:"protocol"`
	// Port is 0 if rpcbind named none. Failure is then that of the call to rpcbind, unless Unregistered is set.
	Port         int          `json:"port,omitempty"`
	Unregistered bool         `json:"unregistered,omitempty"`
	Failure      *CallFailure `json:"failure,omitempty"`
}

// Failed reports whether the service was called and did not answer. c may be nil.
func (c *ServiceCall) Failed() bool { return c != nil && (c.Unregistered || c.Failure != nil) }
