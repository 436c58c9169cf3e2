package toolruns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
)

// The numbers that the checks tell apart; package codes has their meanings.
const (
	statusLocalLength     = 1
	statusLocalProtection = 4
	statusFlushed         = 5
	statusRemoteInvalid   = 9
	statusRemoteAccess    = 10
	statusRemoteOperation = 11
	statusRetryExceeded   = 12
	statusRNRExceeded     = 13

	eventAddressError = 1
	eventRouteError   = 3
	eventUnreachable  = 7
	eventRejected     = 8

	rejectNoListener = 8

	errPermission  = 1
	errAccess      = 13
	errNoSyscall   = 38
	errAddressUsed = 98
	errTimedOut    = 110
	errRefused     = 111
	errNoHostRoute = 113
)

// name is the subject of a sentence about the run.
func (t *trial) name() string {
	if t.Program != "" {
		return t.Program
	}
	switch t.Family {
	case facts.Perftest, facts.Rping, facts.Qperf, facts.Pingpong:
		return string(t.Family)
	case facts.VerbsQuery:
		return "ibv_devinfo"
	}
	return "The program"
}

// peer names the far end.
func (t *trial) peer() string {
	switch {
	case t.Role == facts.RoleServer:
		return "the client"
	case t.Address != "":
		return t.Address
	case t.Role == facts.RoleClient:
		return "the server"
	}
	return "the peer"
}

// addressWord is the server's address as a word of a command.
func (t *trial) addressWord() string {
	if t.Address == "" {
		return "SERVER"
	}
	return diagnosis.Shell(t.Address)
}

func (t *trial) device() string { return cmp.Or(t.setting(facts.OptionDevice), "the device") }

// onDevice continues a title with the device, if it is known.
func (t *trial) onDevice() string {
	if device := t.setting(facts.OptionDevice); device != "" {
		return " on " + device
	}
	return ""
}

// gidFlag spells the option for the GID index as the run's program does.
func (t *trial) gidFlag() string {
	switch t.Family {
	case facts.Perftest:
		return "-x"
	case facts.Pingpong:
		return "-g"
	}
	return "-x (perftest) or -g (pingpong)"
}

// errnoText continues a title with the cause's error number, if it has one.
func (t *trial) errnoText() string {
	if t.cause.Errno == 0 {
		return ""
	}
	return ", error " + codes.Errno(t.cause.Errno).String()
}

// eventText decodes the cause's rdma_cm event with its status.
func (t *trial) eventText() string {
	e := t.cause
	text := "rdma_cm event " + cmp.Or(codes.CMEvent(e.Event).Name, fmt.Sprint(e.Event))
	switch {
	case e.Status < 0:
		return text + ", error " + codes.Errno(e.Status).String()
	case e.Status > 0 && e.Event == eventRejected:
		return text + ", reason " + codes.Reject(e.Status).String()
	case e.Status > 0:
		return fmt.Sprintf("%s, status %d", text, e.Status)
	}
	return text
}

func (t *trial) completionText() string {
	text := "status " + codes.Completion(t.cause.Status).String()
	if t.cause.VendorError != 0 {
		text += fmt.Sprintf(", vendor syndrome %#x", t.cause.VendorError)
	}
	return text
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}

func titled(format string, args ...any) *diagnosis.Sighting {
	return &diagnosis.Sighting{Title: fmt.Sprintf(format, args...)}
}
