package rpc

import (
	"fmt"
	"os"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const (
	rpcVersion = 2
	typeCall   = 0
	typeReply  = 1

	maxAuthBody    = 400
	maxGroups      = 16
	maxMachineName = 255
)

// Authentication flavours.
const (
	AuthNone = 0
	AuthSys  = 1
)

// NullCallSize is the size of a call that has neither credentials nor arguments.
const NullCallSize = 10 * xdr.Unit

// Credentials are the AUTH_SYS identity of a caller.
type Credentials struct {
	Machine  string
	UID, GID uint32
	Groups   []uint32
}

// CallingUser returns this process's identity, as the kernel's NFS client would send it.
func CallingUser() Credentials {
	user := Credentials{UID: uint32(os.Geteuid()), GID: uint32(os.Getegid())}
	user.Machine, _ = os.Hostname() // Servers ignore the name.
	groups, _ := os.Getgroups()
	for _, group := range groups {
		user.Groups = append(user.Groups, uint32(group))
	}
	return user
}

func (c Credentials) encode() []byte {
	groups := c.Groups[:min(len(c.Groups), maxGroups)]
	machine := c.Machine[:min(len(c.Machine), maxMachineName)]
	return xdr.Encoder{}.Uint32(0).Text(machine).Uint32(c.UID, c.GID).Count(len(groups)).Uint32(groups...)
}

func encodeCall(xid uint32, call Call, user Credentials) []byte {
	e := xdr.Encoder{}.Uint32(xid, typeCall, rpcVersion, call.Program, call.Version, call.Procedure)
	if call.Procedure == 0 {
		e = e.Uint32(AuthNone, 0)
	} else {
		e = e.Uint32(AuthSys).Opaque(user.encode())
	}
	return append(e.Uint32(AuthNone, 0), call.Args...)
}

// Why a server did not run a call: the accept_stat and auth_stat values of RFC 5531.
const (
	ProgramUnavailable   = 1
	VersionMismatch      = 2
	ProcedureUnavailable = 3
	GarbageArguments     = 4
	SystemError          = 5

	AuthBadCredentials = 1
	AuthTooWeak        = 5
)

// Refusal is a well-formed reply that says that the call was not run. It proves the transport.
type Refusal struct {
	// Accept is the accept_stat of a call whose credentials passed.
	Accept uint32
	// Auth is the auth_stat of a call whose credentials did not.
	Auth uint32
	// Low and High are the versions on offer, after a mismatch.
	Low, High uint32
}

func (r *Refusal) Error() string {
	switch {
	case r.Auth == AuthBadCredentials:
		return "the server denied the call (AUTH_BADCRED)"
	case r.Auth == AuthTooWeak:
		return "the server wants stronger authentication (AUTH_TOOWEAK)"
	case r.Auth != 0:
		return fmt.Sprintf("the server denied the call (authentication status %d)", r.Auth)
	case r.Accept == ProgramUnavailable:
		return "the server does not run this RPC program (PROG_UNAVAIL)"
	case r.Accept == VersionMismatch:
		return fmt.Sprintf("the server offers only versions %d to %d (PROG_MISMATCH)", r.Low, r.High)
	case r.Accept == ProcedureUnavailable:
		return "the server does not know this procedure (PROC_UNAVAIL)"
	case r.Accept == GarbageArguments:
		return "the server could not decode the call (GARBAGE_ARGS)"
	case r.Accept == SystemError:
		return "the server failed internally (SYSTEM_ERR)"
	}
	return fmt.Sprintf("the server did not run the call (RPC status %d)", r.Accept)
}

// decodeReplyHeader leaves d at the results. Its error is a *Refusal, or says what is malformed.
func decodeReplyHeader(d *xdr.Decoder, xid uint32) error {
	if got, kind := d.Uint32(), d.Uint32(); got != xid || kind != typeReply {
		d.Fail("message %#x of type %d is not the reply to call %#x", got, kind, xid)
	}
	var refusal Refusal
	if denied := d.Bool(); !denied {
		d.Skip(1) // The verifier: its flavour and its body.
		d.Opaque(maxAuthBody)
		if refusal.Accept = d.Uint32(); refusal.Accept == 0 {
			return d.Err()
		}
		if refusal.Accept == VersionMismatch {
			refusal.Low, refusal.High = d.Uint32(), d.Uint32()
		}
	} else if authError := d.Bool(); authError {
		refusal.Auth = d.Uint32()
	} else {
		d.Fail("the server does not speak RPC version %d", rpcVersion)
	}
	if d.Err() != nil {
		return d.Err()
	}
	return &refusal
}
