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
