package facts

import "time"

// Processes are the programs that wait for NFS mounts, and those that move the most data on them.
type Processes struct {
	Waiting []WaitingTask `json:"waiting,omitempty"`
	// Busy has the busiest first.
	Busy []BusyProcess `json:"busy,omitempty"`
	// Partial says that some processes could not be looked into: other users' without root, or for lack of time.
	Partial bool `json:"partial,omitempty"`
}

// Process says whose a program is. It never holds the command line, which can have secrets in it.
type Process struct {
	PID     int    `json:"pid,omitempty"`
	Program string `json:"program,omitempty"`
	// User is a name from /etc/passwd, or else a number.
	User string `json:"user,omitempty" redact:"owner"`
	// JobKind says what Job names: "job" (of Slurm), "pod", "container" or "service".
	JobKind string `json:"job_kind,omitempty" redact:"public"`
	Job     string `json:"job,omitempty" redact:"owner"`
}

// WaitingTask is a thread that sleeps in file I/O.
type WaitingTask struct {
	Process
	// DeviceNumber is that of the mount that it waits for, where that is known.
	DeviceNumber string `json:"device_number,omitempty"`
	// MayBeLocal says that it waits for a page or a lock which could be any file system's.
	MayBeLocal bool `json:"may_be_local,omitempty"`
	// PutOff says that it pauses because the server asked it to try again later.
	PutOff bool `json:"put_off,omitempty"`
	// Operation is what it waits in, such as "read", "lookup" or "close", where the kernel shows that.
	Operation string     `json:"operation,omitempty" redact:"public"`
	Kill      KillEffect `json:"kill,omitempty" redact:"public"`
	// Waited is how long it has been seen in what looks like one system call, and Asleep how long it has not run
	// at all. Both are in nanoseconds, and 0 at first sight.
	Waited time.Duration `json:"waited,omitempty"`
	Asleep time.Duration `json:"asleep,omitempty"`
	// Switches counts how often it has gone to sleep.
	Switches uint64 `json:"switches,omitempty"`
	// Source names the thread, and the kernel function in which it sleeps.
	Source Source `json:"source,omitzero"`
}

// KillEffect says what SIGKILL does to a wait. It is empty where that is not known.
type KillEffect string

// The effects. KillPending is of a thread that has been killed, and still waits.
const (
	KillFrees   KillEffect = "frees"
	KillFails   KillEffect = "fails"
	KillPending KillEffect = "pending"
)

// BusyProcess moved data between two readings, and has files open on NFS.
type BusyProcess struct {
	Process
	// DeviceNumbers are those of the mounts on which it has files open.
	DeviceNumbers []string `json:"device_numbers,omitempty"`
	// ReadRate and WriteRate are in bytes a second. The kernel counts all of a process's file systems together.
	ReadRate  float64 `json:"read_rate,omitempty"`
	WriteRate float64 `json:"write_rate,omitempty"`
}
