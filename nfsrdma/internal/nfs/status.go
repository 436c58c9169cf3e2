package nfs

import "github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"

// Status is an nfsstat3, nfsstat4 or mountstat3. They agree wherever they overlap.
type Status uint32

// The statuses that callers act on.
const (
	ErrPerm         Status = 1
	ErrNoEntry      Status = 2
	ErrIO           Status = 5
	ErrAccess       Status = 13
	ErrNotDirectory Status = 20
	ErrStale        Status = 70
	ErrServerFault  Status = 10006
	ErrDelay        Status = 10008
	ErrGrace        Status = 10013
	ErrWrongSec     Status = 10016
	ErrMoved        Status = 10019
	ErrMinorVersion Status = 10021
	ErrSymlink      Status = 10029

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
