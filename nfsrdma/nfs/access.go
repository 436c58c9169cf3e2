package nfs

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// Access is a set of the rights that the ACCESS call asks about. NFSv3 and NFSv4 number them alike.
type Access uint32

// The rights.
const (
	AccessRead Access = 1 << iota
	AccessLookup
	AccessModify
	AccessExtend
	AccessDelete

	allAccess = AccessRead | AccessLookup | AccessModify | AccessExtend | AccessDelete
)

const (
	proc3Access = 4
	proc3Remove = 12
	opAccess    = 3
	opRemove    = 28

	errReadOnly Status = 30
)

// Access asks what the server allows the caller to do with the file.
func (f *File) Access(ctx context.Context) (granted Access, err error) {
	args := xdr.Encoder{}.Uint32(uint32(allAccess))
	switch d := f.client.dialect.(type) {
	case v3:
		err = d.do(ctx, f.handle, rpc.Call{Procedure: proc3Access, Args: args}, func(r *rpc.Reply) {
			decodeOptionalAttributes3(r.Decoder)
			granted = Access(r.Uint32())
		})
	case v4:
		err = d.do(ctx, rpc.Call{}, putFH(f.handle), operation{opAccess, args, func(r *rpc.Reply) {
			r.Skip(1) // The rights that the server can judge.
			granted = Access(r.Uint32())
		}})
	}
	return granted, during("ACCESS", err)
}

// OnReadOnlyExport tells why the caller may not change a directory, which ACCESS does not say. It asks to remove a
// random name that does not exist, and reads the refusal. It sends that only where ACCESS denies every change:
// Linux then refuses before it touches the file system, so a frozen volume holds no thread.
func (f *File) OnReadOnlyExport(ctx context.Context) (bool, error) {
	granted, err := f.Access(ctx)
	if err != nil {
		return false, err
	}
	if granted&(AccessModify|AccessExtend|AccessDelete) != 0 {
		return false, nil
	}
	name := xdr.Encoder{}.Text(".nfsrdma-doctor-absent-" + rand.Text())
	switch d := f.client.dialect.(type) {
	case v3:
		err = d.do(ctx, f.handle, rpc.Call{Procedure: proc3Remove, Args: name}, func(*rpc.Reply) {})
	case v4:
		err = d.do(ctx, rpc.Call{}, putFH(f.handle), operation{code: opRemove, args: name})
	}
	switch {
	case errors.Is(err, errReadOnly):
		return true, nil
	case errors.Is(err, ErrAccess):
		return false, nil
	case err == nil:
		err = fs.ErrInvalid
	}
	return false, during("REMOVE", err)
}

// Owners returns the file's owner and group as an NFSv4 server spells them: NAME@DOMAIN, or a number.
func (f *File) Owners(ctx context.Context) (owner, group string, err error) {
	d, isV4 := f.client.dialect.(v4)
	if !isV4 {
		return "", "", errors.ErrUnsupported
	}
	var a attributes4
	err = d.do(ctx, rpc.Call{}, putFH(f.handle), getattr(ownerAttributes, &a))
	return a.owner, a.group, during("GETATTR", err)
}
