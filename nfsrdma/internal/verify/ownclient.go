package verify

import (
	"context"
	"io"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/ownclient"
)

// OwnClient is the Witness that the product's own NFS client makes. It connects only when it is asked.
type OwnClient struct {
	client *nfs.Client
	// file is the latest one that was looked up, at path.
	file *nfs.File
	path string
}

// NewOwnClient takes over a client.
func NewOwnClient(client *nfs.Client) *OwnClient { return &OwnClient{client: client} }

func (c *OwnClient) open(ctx context.Context, path string) (err error) {
	if c.file == nil || c.path != path {
		c.file, err = c.client.Open(ctx, path)
		c.path = path
	}
	return err
}

// FileID implements Witness.
func (c *OwnClient) FileID(ctx context.Context, path string) (uint64, *facts.CallFailure) {
	if err := c.open(ctx, path); err != nil {
		return 0, ownclient.Failure(err)
	}
	attributes, err := c.file.Stat(ctx)
	return attributes.FileID, ownclient.Failure(err)
}

// ReadAt implements Witness.
func (c *OwnClient) ReadAt(ctx context.Context, path string, p []byte, offset int64) (int, *facts.CallFailure) {
	if err := c.open(ctx, path); err != nil {
		return 0, ownclient.Failure(err)
	}
	n, err := c.file.ReadAt(ctx, p, offset)
	if err == io.EOF { //nolint:errorlint // A wrapped EOF is a lost connection.
		return n, nil
	}
	return n, ownclient.Failure(err)
}

// Close hangs up. A session that the server does not remove ends with its lease.
func (c *OwnClient) Close(ctx context.Context) { _ = c.client.Close(ctx) }
