// Package outcome judges how an RDMA connect or transfer ended. A probe, a trace and a test's output each
// know a part of the signs, and get the same answer for the same fault.
package outcome

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Kind is a way in which a connect or a transfer ends.
type Kind int

// The kinds. Those of a connect come first, from the least progress to the most.
const (
	None           Kind = iota // the signs show no failure
	SetupFailed                // the local device could not be used, so nothing was sent
	NoRoute                    // there is no IP route
	NoRDMARoute                // the route's interface has no RDMA device
	NoNeighbour                // ARP got no answer
	NoPath                     // the subnet manager gave no path
	Unanswered                 // the connect request got no answer
	Blocked                    // an ICMP error ended iWARP's TCP connect
	ConnectError               // any other failure to connect
	Stale                      // the peer still remembers an earlier connection
	Rejected                   // the peer's connection manager refused the request's parameters
	NotAccepted                // a listener got the request and dropped it
	NoListener                 // nothing listens on the port
	DeviceRemoved              // the driver was unloaded, or reset the adapter
	AddressMoved               // a bond failed over
	Disconnected               // the peer closed the connection
	Flushed                    // the connection had ended before this request
	TimedOut                   // a transfer neither completed nor failed in time
	Unacknowledged             // the adapter used up its retries
	DeviceFailed               // the adapter or its driver failed
	LocalError                 // this end's adapter refused a request
	RemoteError                // the peer's adapter refused a request
	PostFailed                 // a request could not be queued
)

// Signs is what is known of a failure. Every field is optional.
type Signs struct {
	Stage facts.Stage
	// Event is a name in [codes.CMEvents], such as "REJECTED". Status is its reject reason or negative errno.
	Event  string
	Status int
	// Errno, of either sign, is that of a failed verbs or rdma_cm call.
	Errno int
	// TransportErrno, of either sign, is what the kernel's NFS client made of an event that is not known.
	TransportErrno int
	// TimedOut says that the observer's own deadline passed.
	TimedOut bool
	// Completion is a work completion's status.
	Completion int

	// Ethernet says that the port is RoCE or iWARP, which have no subnet manager.
	Ethernet bool
	// SoftIWARP says that this end's device is siw, whose errors differ from those of iWARP adapters.
	SoftIWARP bool
	// NFS says that the connection is to or from an NFS server, and not a test's.
	NFS bool
}

// SignsOf reads a failure that this program recorded. It takes nil for none.
func SignsOf(f *facts.RDMAFailure) Signs {
	if f == nil {
		return Signs{}
	}
	s := Signs{Stage: f.Stage, Status: f.EventStatus, Errno: f.Errno, TimedOut: f.TimedOut, Completion: f.Completion}
	if f.Event != nil {
		s.Event = codes.CMEvent(*f.Event).Name
	}
	return s
}

// Outcome is what the signs mean.
type Outcome struct {
	Kind Kind
	// Condition is nil for None, and for a disconnect, which may be orderly.
	Condition *diagnosis.Condition
	// Phrase is a clause for the end of a title, such as "nothing listens on that port".
	Phrase string
	// Number is the number behind it, such as "reject reason 8, INVALID_SERVICE_ID", or empty.
	Number string
	// Detail is a sentence on that number's usual cause, or empty if the condition says as much.
	Detail string
}

// Of judges the signs.
func Of(s Signs) Outcome {
	kind := s.kind()
	m := meanings[kind]
	o := Outcome{Kind: kind, Condition: m.condition, Phrase: m.phrase}
	if s.NFS && m.forNFS != nil {
		o.Condition = m.forNFS
	}
	label, entry := s.number()
	if label == "" || kind == None {
		return o
	}
	o.Number = fmt.Sprintf("%s %d", label, entry.Number)
	if entry.Name != "" {
		o.Number += ", " + entry.Name
	}
	if m.vague && entry.Name != "" {
		o.Phrase += ": " + entry.Text
	}
	if m.vague && entry.Cause != "" && label != errorLabel {
		o.Detail = fmt.Sprintf("The usual cause of %s: %s.", entry.Name, entry.Cause)
	}
	return o
}

// String is the phrase, and the number in brackets.
func (o Outcome) String() string {
	if o.Number == "" {
		return o.Phrase
	}
	return o.Phrase + " (" + o.Number + ")"
}

// Describe words a failure that this program recorded.
func Describe(f *facts.RDMAFailure) string {
	o := Of(SignsOf(f))
	switch {
	case o.Is(None, SetupFailed, PostFailed), o.Number == "" && !f.TimedOut:
		return f.Message // Only the message names the call.
	case f.VendorError != 0:
		o.Number += fmt.Sprintf(", vendor error %#x", f.VendorError)
	}
	return o.String()
}

// Is reports whether the outcome is of one of the kinds.
func (o Outcome) Is(kinds ...Kind) bool { return slices.Contains(kinds, o.Kind) }

// Unresolved reports whether the connect ended before its request was sent, for want of a way to the peer.
func (o Outcome) Unresolved() bool { return o.Is(NoRoute, NoRDMARoute, NoNeighbour, NoPath) }

// Refused reports whether the peer answered with a reject, which proves the path in both directions.
func (o Outcome) Refused() bool { return o.Is(Stale, Rejected, NotAccepted, NoListener) }

// Silent reports whether packets were sent and nothing came back.
func (o Outcome) Silent() bool { return o.Is(Unanswered, TimedOut, Unacknowledged) }

const errorLabel = "error"

// number returns the number that says most, and what to call it.
func (s Signs) number() (label string, entry codes.Entry) {
	switch {
	case s.Completion != 0:
		return "status", codes.Completion(s.Completion)
	case s.Event == "REJECTED" && s.Status > 0:
		return "reject reason", codes.Reject(s.Status)
	case s.Status < 0:
		return errorLabel, codes.Errno(s.Status)
	case s.Errno != 0:
		return errorLabel, codes.Errno(s.Errno)
	case s.TransportErrno != 0:
		return errorLabel, codes.Errno(s.TransportErrno)
	}
	if event, known := codes.CMEvents.Named(s.Event); known {
		return "event", event
	}
	return "", codes.Entry{}
}
