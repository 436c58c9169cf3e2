package verbs

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// UnavailableError says what is missing and how to get it.
type UnavailableError struct{ Detail, Advice string }

func (e *UnavailableError) Error() string { return e.Detail }

// Error is a failed step, with what had been selected by then.
// It wraps the errno, the context's error or the [UnavailableError] behind it, if there is one.
type Error struct {
	facts.RDMAFailure
	Endpoint facts.Endpoint

	cause error
}

func (e *Error) Error() string { return e.Stage.Words() + " failed: " + e.Message }

func (e *Error) Unwrap() error { return e.cause }

// The values of enum rdma_cm_event_type and enum ibv_wc_status that steer this package.
const (
	eventAddrResolved   = 0
	eventRouteResolved  = 2
	eventConnectRequest = 4
	eventRejected       = 8
	eventEstablished    = 9
	eventAddrChange     = 14
	eventTimewaitExit   = 15

	statusFlushed = 5
)

// stepError describes a failed call or an ended context. The action reads as "cannot <action>".
func stepError(stage facts.Stage, action string, cause error) *Error {
	failure := facts.RDMAFailure{Stage: stage, Message: fmt.Sprintf("cannot %s: %v", action, cause)}
	var errno syscall.Errno
	switch {
	case errors.As(cause, &errno):
		failure.Errno = int(errno)
		failure.Message = fmt.Sprintf("cannot %s: error %s", action, codes.Errno(int(errno)))
	case errors.Is(cause, context.DeadlineExceeded):
		failure.TimedOut = true
		failure.Message = "no answer in time"
	case errors.Is(cause, context.Canceled):
		failure.Message = "interrupted"
	}
	return &Error{RDMAFailure: failure, cause: cause}
}

func eventError(stage facts.Stage, event, status int) *Error {
	message := "event " + codes.CMEvent(event).String()
	switch {
	case status < 0:
		message += ", error " + codes.Errno(-status).String()
	case status > 0 && event == eventRejected:
		message += ", reason " + codes.Reject(status).String()
	case status > 0:
		message += fmt.Sprintf(", status %d", status)
	}
	return &Error{RDMAFailure: facts.RDMAFailure{Stage: stage, Event: &event, EventStatus: status, Message: message}}
}

func completionError(status int, vendorError uint32) *Error {
	message := "status " + codes.Completion(status).String()
	if vendorError != 0 {
		message += fmt.Sprintf(", vendor error %#x", vendorError)
	}
	return &Error{RDMAFailure: facts.RDMAFailure{
		Stage: facts.StageComplete, Completion: status, VendorError: vendorError, Message: message,
	}}
}
