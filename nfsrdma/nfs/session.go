package nfs

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const (
	sessionIDSize = 16
	verifierSize  = 8
	// headroom is the space for headers around the largest transfer.
	headroom      = 4096
	maxOperations = 64

	flagUseNonPNFS   = 0x10000
	callbackProgram  = 0x40000000
	foreChannel      = 1
	smallCachedReply = 1024
)

// session is the state that NFSv4.1 makes a client hold: a client id, and a session with one slot.
type session struct {
	// exists says that the server holds the client id.
	exists   bool
	minor    uint32
	clientID uint64
	id       []byte
	sequence uint32
	// unsure says that a call was lost, and with it the slot's sequence number.
	unsure bool
	// maker is whose server EXCHANGE_ID says that it is.
	maker facts.Maker

	maxRequest, maxReply, maxOperations int
}

// ready makes sure that there is a usable session of the minor version.
func (s *session) ready(ctx context.Context, client *rpc.Client, minor uint32) error {
	if s.id != nil && !s.unsure && s.minor == minor {
		return nil
	}
	if err := s.destroy(ctx, client); err != nil && !Answered(err) {
		return err
	}
	*s = session{minor: minor, maker: s.maker}

	// The owner is random: with the kernel client's, the server would drop the state of this host's mounts.
	owner := xdr.Encoder{}.Zeros(verifierSize).Text("nfsrdma-doctor " + rand.Text())
	var sequence uint32
	err := s.alone(ctx, client, operation{opExchangeID, owner.Uint32(flagUseNonPNFS, 0, 0), func(r *rpc.Reply) {
		s.clientID, sequence = r.Uint64(), r.Uint32()
		s.exists = r.Err() == nil
		s.maker = makerOfExchange(r.Rest())
	}})
	if err != nil {
		return during("EXCHANGE_ID", err)
	}

	args := xdr.Encoder{}.Uint64(s.clientID).Uint32(sequence, 0).
		Uint32(0, maxTransfer+headroom, maxTransfer+headroom, smallCachedReply, maxOperations, 1, 0).
		Uint32(0, headroom, headroom, 0, 2, 1, 0). // A back channel must be described, though we ask for none.
		Uint32(callbackProgram, 1, rpc.AuthNone)
	return during("CREATE_SESSION", s.alone(ctx, client, operation{opCreateSession, args, func(r *rpc.Reply) {
		s.id = bytes.Clone(r.Fixed(sessionIDSize))
		r.Skip(3) // The sequence number, the flags and the header padding.
		s.maxRequest = int(min(r.Uint32(), maxTransfer+headroom))
		s.maxReply = int(min(r.Uint32(), maxTransfer+headroom))
		r.Skip(1)
		s.maxOperations = int(min(r.Uint32(), maxOperations))
	}}))
}

// alone sends an operation that takes no SEQUENCE.
func (s *session) alone(ctx context.Context, client *rpc.Client, op operation) error {
	return whileBusy(ctx, client.Timeout, func() error { return compound(ctx, client, s.minor, rpc.Call{}, op) })
}

// do sends the operations after a SEQUENCE.
func (s *session) do(ctx context.Context, client *rpc.Client, call rpc.Call, operations []operation) error {
	accepted := false
	first := operation{opSequence, xdr.Encoder{}.Fixed(s.id).Uint32(s.sequence+1, 0, 0, 0), func(r *rpc.Reply) {
		r.Fixed(sessionIDSize)
		r.Skip(5)
		accepted = true
	}}
	err := compound(ctx, client, s.minor, call, append([]operation{first}, operations...)...)
	if accepted {
		s.sequence++
	} else if !errors.Is(err, ErrDelay) && !errors.Is(err, rpc.ErrTooLarge) {
		s.unsure = true
	}
	return err
}

// destroy removes what the server holds. Any connection to the server will do.
func (s *session) destroy(ctx context.Context, client *rpc.Client) error {
	if s.id != nil {
		id := xdr.Encoder{}.Fixed(s.id)
		err := s.alone(ctx, client, operation{code: opDestroySession, args: id})
		if errors.Is(err, errNotBound) {
			if err = s.alone(ctx, client, operation{
				code: opBindConnection, args: id.Uint32(foreChannel, 0),
			}); err == nil {
				err = s.alone(ctx, client, operation{code: opDestroySession, args: id})
			}
		}
		if err != nil && !errors.Is(err, errBadSession) {
			return during("DESTROY_SESSION", err)
		}
		s.id = nil
	}
	if s.exists {
		err := s.alone(ctx, client, operation{code: opDestroyClientID, args: xdr.Encoder{}.Uint64(s.clientID)})
		if err != nil && !errors.Is(err, errStaleClientID) {
			return during("DESTROY_CLIENTID", err)
		}
		s.exists = false
	}
	return nil
}
