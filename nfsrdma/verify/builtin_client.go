package verify

import (
	"context"
	"io"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
)

// BuiltInClient is the Witness that the built-in NFS client makes. It connects only when it is asked.
type BuiltInClient struct {
	client *nfs.Client
	// file is the latest one that was looked up, at path.
	file *nfs.File
	path string
}

// NewBuiltInClient takes over a client.
func NewBuiltInClient(client *nfs.Client) *BuiltInClient { return &BuiltInClient{client: client} }

func (c *BuiltInClient) open(ctx context.Context, path string) (err error) {
	if c.file == nil || c.path != path {
		c.file, err = c.client.Open(ctx, path)
		c.path = path
	}
	return err
}

// FileID implements Witness.
func (c *BuiltInClient) FileID(ctx context.Context, path string) (uint64, *facts.CallFailure) {
	if err := c.open(ctx, path); err != nil {
		return 0, builtinclient.Failure(err)
	}
	attributes, err := c.file.Stat(ctx)
	return attributes.FileID, builtinclient.Failure(err)
}

// ReadAt implements Witness.
func (c *BuiltInClient) ReadAt(ctx context.Context, path string, p []byte, offset int64) (int, *facts.CallFailure) {
	if err := c.open(ctx, path); err != nil {
		return 0, builtinclient.Failure(err)
	}
	n, err := c.file.ReadAt(ctx, p, offset)
	if err == io.EOF { //nolint:errorlint // A wrapped EOF is a lost connection.
		return n, nil
	}
	return n, builtinclient.Failure(err)
}

// Close hangs up. A session that the server does not remove ends with its lease.
func (c *BuiltInClient) Close(ctx context.Context) { _ = c.client.Close(ctx) }

// Access implements AccessWitness.
func (c *BuiltInClient) Access(
	ctx context.Context, path string, groups []uint32,
) (facts.Permission, *facts.CallFailure) {
	if err := c.open(ctx, path); err != nil {
		return 0, builtinclient.Failure(err)
	}
	user := &c.client.RPC.User
	defer func(usual []uint32) { user.Groups = usual }(user.Groups)
	user.Groups = groups
	access, err := c.file.Access(ctx)
	var granted facts.Permission
	for right, permission := range map[nfs.Access]facts.Permission{
		nfs.AccessRead: facts.MayRead, nfs.AccessExtend: facts.MayWrite, nfs.AccessLookup: facts.MaySearch,
	} {
		if access&right != 0 {
			granted |= permission
		}
	}
	return granted, builtinclient.Failure(err)
}

// ReadOnly implements AccessWitness.
func (c *BuiltInClient) ReadOnly(ctx context.Context, path string) (bool, *facts.CallFailure) {
	if err := c.open(ctx, path); err != nil {
		return false, builtinclient.Failure(err)
	}
	readOnly, err := c.file.OnReadOnlyExport(ctx)
	return readOnly, builtinclient.Failure(err)
}

// Owners implements AccessWitness.
func (c *BuiltInClient) Owners(ctx context.Context, path string) (owner, group string, _ *facts.CallFailure) {
	if err := c.open(ctx, path); err != nil {
		return "", "", builtinclient.Failure(err)
	}
	owner, group, err := c.file.Owners(ctx)
	return owner, group, builtinclient.Failure(err)
}
