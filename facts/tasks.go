package facts

import (
	"net/netip"
	"time"
)

// Trace is what rpcdebug and tracepoint text told about a host. Its size does not grow with the text.
type Trace struct {
	// RPCDebug and Tracepoints quote the first line of each kind of text, if there was any.
	RPCDebug    *Source `json:"rpcdebug,omitempty"`
	Tracepoints *Source `json:"tracepoints,omitempty"`
	// OverRDMA says that an RDMA transport showed itself. Without it the calls may have gone over TCP.
	OverRDMA bool `json:"over_rdma,omitempty"`
	// OldTransport quotes a line that only the RDMA client of Linux 3.15 and earlier prints.
	OldTransport *Source `json:"old_transport,omitempty"`
	// Gaps quotes a line which says that the kernel dropped part of the trace.
	Gaps *Source `json:"gaps,omitempty"`

	Summary TaskSummary `json:"summary"`
	// Tasks holds the first and the last tasks, some of each kind that went wrong, the slowest and
	// the largest READ, in the order of the text.
	Tasks []Task `json:"tasks,omitempty"`
	// Incidents are in the order of their first lines.
	Incidents []Incident `json:"incidents,omitempty"`
}

// TaskSummary counts all the tasks of a trace, kept or not.
type TaskSummary struct {
	TaskCounts

	First Moment `json:"first,omitzero"`
	Last  Moment `json:"last,omitzero"`
	// Procedures starts with the one that was called most.
	Procedures []ProcedureCounts `json:"procedures,omitempty"`
	// Completions counts the work completions that succeeded, Flushed those that a closing connection
	// discarded, and FailedCompletions the rest.
	Completions       int `json:"completions"`
	Flushed           int `json:"flushed"`
	FailedCompletions int `json:"failed_completions"`
	// GoodResults counts the successes that the debug messages of NFS itself tell of, outside any task.
	GoodResults int `json:"good_results,omitempty"`
	// LargestPayload is the largest Size of a task that succeeded.
	LargestPayload int `json:"largest_payload"`
}

// TaskCounts adds up tasks.
type TaskCounts struct {
	Calls int `json:"calls"`
	// Answered counts replies, whatever their status.
	Answered   int   `json:"answered"`
	Refused    int   `json:"refused"`
	Failed     int   `json:"failed"`
	Unanswered int   `json:"unanswered"`
	Resent     int   `json:"resent"`
	Bytes      int64 `json:"bytes"`
	// MeanLatency and MaxLatency are in nanoseconds, and 0 if the text has no fine times.
	MeanLatency time.Duration `json:"mean_latency,omitempty"`
	MaxLatency  time.Duration `json:"max_latency,omitempty"`
}

// ProcedureCounts adds up the tasks of one procedure.
type ProcedureCounts struct {
	Procedure string `json:"procedure" redact:"public"`

	TaskCounts
}

// TaskOutcome is how a task ended.
type TaskOutcome string

// The outcomes.
const (
	TaskOK TaskOutcome = "ok"
	// TaskRefused is a reply with an NFS error, which may be as ordinary as ENOENT.
	TaskRefused TaskOutcome = "refused"
	// TaskFailed is an error of the RPC layer or below.
	TaskFailed TaskOutcome = "failed"
	// TaskUnanswered still waited when the trace ended.
	TaskUnanswered TaskOutcome = "unanswered"
	// TaskUnknown has an end that the trace does not show, or was interrupted by a signal.
	TaskUnknown TaskOutcome = "unknown"
)

// Task is one remote procedure call, as the client made it or as the server worked on it.
type Task struct {
	// ID is the kernel's number of the task. A server has none.
	ID   int  `json:"id,omitempty"`
	Role Role `json:"role"`
	// Program is such as "nfs4", and Procedure such as "READ". Both are empty if the trace began too late.
	Program   string `json:"program,omitempty"`
	Procedure string `json:"procedure,omitempty" redact:"public"`
	XID       uint32 `json:"xid,omitempty"`

	// End is that of the trace for a task that is unanswered.
	Start Moment `json:"start,omitzero"`
	End   Moment `json:"end,omitzero"`
	// Latency is End - Start, in nanoseconds.
	Latency time.Duration `json:"latency,omitempty"`
	Outcome TaskOutcome   `json:"outcome"`
	// Status is an errno or an NFS status, and is never negative.
	Status int `json:"status,omitempty"`

	// Overtaken says of an unanswered task that one which started later was answered.
	Overtaken bool `json:"overtaken,omitempty"`
	// Queue is where a list of pending tasks showed it waiting.
	Queue string `json:"queue,omitempty"`

	Transmissions int     `json:"transmissions,omitempty"`
	Chunks        []Chunk `json:"chunks,omitempty"`
	// Completions counts the work completions that are known to be this task's.
	Completions int `json:"completions,omitempty"`
	// Sent and Received are the sizes of the call and of the reply, and Payload that of the file data.
	Sent     int `json:"sent,omitempty"`
	Received int `json:"received,omitempty"`
	Payload  int `json:"payload,omitempty"`
	// Size is Payload or, where that is not known, the room that was offered for it.
	Size int `json:"size,omitempty"`

	// Steps lacks the middle of a very long story. OmittedSteps says how much.
	Steps        []Step `json:"steps"`
	OmittedSteps int    `json:"omitted_steps,omitempty"`
}

// The kinds of chunk. The server reads NFS WRITE data from a Read chunk, and writes NFS READ data to
// a Write chunk.
const (
	ReadChunk  = "read"
	WriteChunk = "write"
	ReplyChunk = "reply"
)

// Chunk is client memory that a call offered to the server.
type Chunk struct {
	Kind     string `json:"kind"`
	Segments int    `json:"segments"`
	Offered  int    `json:"offered"`
	// Returned is how many bytes the server says it wrote, and nil if the trace does not show that.
	Returned *int `json:"returned,omitempty"`
}

// Step is one line of a task's story.
type Step struct {
	// After is the time since the task's start, in nanoseconds.
	After  time.Duration `json:"after"`
	What   string        `json:"what"`
	Failed bool          `json:"failed,omitempty"`
	Source Source        `json:"source"`
}

// IncidentKind says what an incident is, and so what its numbers mean.
type IncidentKind string

// The kinds of incident.
const (
	// IncidentCM is a failure of the connection manager: Code is its event and Status the event's status.
	IncidentCM IncidentKind = "cm"
	// IncidentConnect is a connect that failed with the errno Code.
	IncidentConnect IncidentKind = "connect"
	// IncidentConnecting is a connection request that had no answer when the trace ended.
	IncidentConnecting IncidentKind = "connecting"
	// IncidentDrop is a connection that ended under calls, and IncidentClose any other that ended.
	IncidentDrop  IncidentKind = "drop"
	IncidentClose IncidentKind = "close"
	// IncidentCompletion has the completion's status in Code and the vendor's syndrome in Status.
	IncidentCompletion IncidentKind = "completion"
	// IncidentQP is the asynchronous event Code on a queue pair.
	IncidentQP IncidentKind = "qp"
	// IncidentPost is work that could not be built or posted, for the errno Code.
	IncidentPost IncidentKind = "post"
	// IncidentMapping is memory that could not be mapped for DMA.
	IncidentMapping IncidentKind = "mapping"
	// IncidentProtocol is an RPC-over-RDMA header that one end refused or could not read.
	IncidentProtocol IncidentKind = "protocol"
	// IncidentAccept is a connection that the server could not accept, for the errno Code.
	IncidentAccept IncidentKind = "accept"
	// IncidentRejectSent is a request that this host rejected, for the reason Code.
	IncidentRejectSent IncidentKind = "reject sent"
	// IncidentRPC is a call that failed with the errno Code.
	IncidentRPC IncidentKind = "rpc"
	// IncidentRefusal is a call that the server's RPC layer turned down. What says why, and Code is
	// EACCES if that is about credentials.
	IncidentRefusal IncidentKind = "refusal"
	// IncidentStatus is a reply with the errno or NFS status Code. Status is the NFSv4 operation.
	IncidentStatus IncidentKind = "status"
	// IncidentEmptyRead is a READ in which the client's decoder found neither data nor the file's end.
	// Payload is what the server said it had written.
	IncidentEmptyRead IncidentKind = "empty read"
)

// Incident is something in a trace that may have gone wrong, with its repeats folded into it.
type Incident struct {
	Kind IncidentKind `json:"kind"`
	Role Role         `json:"role,omitempty"`
	// What names the procedure, the work request or the step that it happened to.
	What   string         `json:"what,omitempty"`
	Code   int            `json:"code,omitempty"`
	Status int            `json:"status,omitempty"`
	Peer   netip.AddrPort `json:"peer,omitzero"`
	// Payload is the size of the largest transfer in flight, in the repeat where that was least.
	Payload int `json:"payload,omitempty"`
	// Waited is the longest that a connection request has waited, in nanoseconds.
	Waited time.Duration `json:"waited,omitempty"`
	// Mounting says that it happened to a call of the mount program.
	Mounting bool `json:"mounting,omitempty"`
	// Reconnected says that a connection that ended was made again.
	Reconnected bool `json:"reconnected,omitempty"`
	// Recovered says that what had failed succeeded after the last repeat.
	Recovered bool `json:"recovered,omitempty"`

	Count int    `json:"count"`
	First Moment `json:"first,omitzero"`
	Last  Moment `json:"last,omitzero"`
	// Samples quotes the first line and the last.
	Samples []Source `json:"samples"`
}
