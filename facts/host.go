package facts

import (
	"cmp"
	"time"
)

// Role is the part that a host plays. It is empty when the evidence does not say.
type Role string

// The roles.
const (
	RoleClient Role = "client"
	RoleServer Role = "server"
)

// Host is everything that is known about one machine.
type Host struct {
	// Name is empty for text that names no host.
	Name string `json:"name,omitempty" redact:"place"`
	Role Role   `json:"role,omitempty"`
	// Run is set when the facts were observed on the running host, and nil when they come from text.
	Run *Run `json:"run,omitempty"`
	// Watch is set in the sample that a watch concluded with.
	Watch *Watch `json:"watch,omitempty"`

	// Collected is the day on which a sos archive was made.
	Collected time.Time `json:"collected,omitzero"`
	// Background is how the host was set up during a run that did not ask about that. Only a site's expectations
	// are held against it.
	Background *Host `json:"background,omitempty"`

	System  System      `json:"system,omitzero"`
	Modules *Modules    `json:"modules,omitempty"`
	PCI     []PCIDevice `json:"pci,omitempty"`
	Devices []Device    `json:"devices,omitempty"`
	// DeviceList is set when Devices is known to be complete, so that an empty list means "none".
	DeviceList *Source  `json:"device_list,omitempty"`
	Verbs      *Verbs   `json:"verbs,omitempty"`
	Network    Network  `json:"network,omitzero"`
	Mounts     []Mount  `json:"mounts,omitempty"`
	Client     Client   `json:"client,omitzero"`
	Server     *Server  `json:"server,omitempty"`
	Log        Log      `json:"log,omitzero"`
	Tools      Tools    `json:"tools,omitzero"`
	Trace      *Trace   `json:"trace,omitempty"`
	Targets    []Target `json:"targets,omitempty"`
	Load       Load     `json:"load,omitzero"`
	Tuning     Tuning   `json:"tuning,omitzero"`

	// Processes is nil unless a live run looked at them.
	Processes *Processes `json:"processes,omitempty"`

	// Unread quotes a few lines of NFS or RDMA from a text in which nothing was understood.
	Unread []Source `json:"unread,omitempty"`

	Walks   []Walk    `json:"walks,omitempty"`
	Traffic []Traffic `json:"traffic,omitempty"`
	Gaps    []Gap     `json:"gaps,omitempty"`
}

// Run describes a live observation.
type Run struct {
	Started Moment `json:"started"`
	// UptimeEstimated says that Started's uptime is not from the clock that stamps the kernel's log.
	UptimeEstimated bool `json:"uptime_estimated,omitempty"`
	// Elapsed and Timeout are in nanoseconds.
	Elapsed time.Duration `json:"elapsed"`
	Timeout time.Duration `json:"timeout,omitempty"`
	Root    bool          `json:"root"`
	// Passive runs send and write nothing.
	Passive     bool `json:"passive,omitempty"`
	Interrupted bool `json:"interrupted,omitempty"`
	// Watched marks one sample of a watch, which is passive but for a small call to each server.
	Watched bool `json:"watched,omitempty"`
	// Stalled says why a watch has no sample to show.
	Stalled string `json:"stalled,omitempty"`
	// Stuck lists the workers, of this run or of an earlier one, that the kernel has not let go.
	Stuck []StuckWorker `json:"stuck,omitempty"`
	// Scope is empty for a run over all the layers.
	Scope Scope `json:"scope,omitempty"`
}

// Scope is the one thing that a narrow run was asked about.
type Scope string

// The scopes.
const (
	ScopeFile   Scope = "file"   // a verification
	ScopeServer Scope = "server" // a probe
	ScopePath   Scope = "path"   // a walk
)

// StuckWorker is a process of ours that was killed and still waits inside the kernel.
type StuckWorker struct {
	PID        int    `json:"pid"`
	MountPoint string `json:"mount_point,omitempty" redact:"place"`
	// Earlier is set for a worker that a previous run left.
	Earlier bool `json:"earlier,omitempty"`
}

// Gap is something that an observer tried to see and could not.
type Gap struct {
	// Layer is the name of the layer that the observation would have served. It is empty for a whole input.
	Layer  string `json:"layer" redact:"public"`
	What   string `json:"what"`
	Reason string `json:"reason"`
	// Advice says how to get it observed.
	Advice string `json:"advice,omitempty"`
	// Blocked says that the attempt never returned, which is a symptom in itself.
	Blocked bool `json:"blocked,omitempty"`
	// Asked says that the user asked about this very thing, so that the verdict cannot be ok without it.
	Asked bool `json:"asked,omitempty"`
}

// Setup returns the facts that show how the host is set up.
func (h *Host) Setup() *Host { return cmp.Or(h.Background, h) }

// Device returns the RDMA device of that name, or nil.
func (h *Host) Device(name string) *Device {
	for i := range h.Devices {
		if h.Devices[i].Name == name {
			return &h.Devices[i]
		}
	}
	return nil
}

// Port returns a port of the named RDMA device, or nil.
func (h *Host) Port(device string, number int) *Port {
	if d := h.Device(device); d != nil {
		for i := range d.Ports {
			if d.Ports[i].Number == number {
				return &d.Ports[i]
			}
		}
	}
	return nil
}

// Interface returns the network interface of that name, or nil.
func (h *Host) Interface(name string) *Interface {
	for i := range h.Network.Interfaces {
		if h.Network.Interfaces[i].Name == name {
			return &h.Network.Interfaces[i]
		}
	}
	return nil
}

// PathThrough returns the path of the first target that uses the port, or nil.
func (h *Host) PathThrough(device string, port int) *Path {
	for i := range h.Targets {
		for _, path := range h.Targets[i].Paths() {
			if path.Device == device && path.Port == port {
				return path
			}
		}
	}
	return nil
}
