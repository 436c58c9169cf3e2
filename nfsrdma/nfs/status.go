package nfs

import (
	"errors"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
)

// Status is an nfsstat3, nfsstat4 or mountstat3. They agree wherever they overlap.
type Status uint32

// The statuses that callers act on.
const (
	ErrPerm         Status = 1
	ErrNoEntry      Status = 2
	ErrAccess       Status = 13
	ErrNotDirectory Status = 20
	ErrServerFault  Status = 10006
	ErrDelay        Status = 10008
	ErrGrace        Status = 10013
	ErrWrongSec     Status = 10016
	ErrMoved        Status = 10019
	ErrMinorVersion Status = 10021
	ErrSymlink      Status = 10029

	errNotSupported  Status = 10004
	errStaleClientID Status = 10022
	errBadSession    Status = 10052
	errNotBound      Status = 10055
)

func (s Status) Error() string { return "NFS status " + codes.NFSStatus(int(s)).String() }

// OpError names the operation that failed.
type OpError struct {
	Op  string
	Err error
}

func (e *OpError) Error() string { return e.Op + ": " + e.Err.Error() }
func (e *OpError) Unwrap() error { return e.Err }

func during(op string, err error) error {
	if err == nil {
		return nil
	}
	return &OpError{op, err}
}

// Declined says whether err is an objection to the form of a call. It tells about this client, and nothing about a
// mount.
func Declined(err error) bool {
	if refusal, ok := errors.AsType[*rpc.Refusal](err); ok {
		return refusal.Accept == rpc.ProcedureUnavailable || refusal.Accept == rpc.GarbageArguments
	}
	status, _ := errors.AsType[Status](err)
	// From NOTSUPP upwards, all but these few concern NFSv4's state, sessions and limits.
	return status >= errNotSupported && status != ErrServerFault && status != ErrMinorVersion
}
