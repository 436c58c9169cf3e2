package probe

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math/bits"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/ownclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/rpc"
)

// climbFromServer draws large replies: by TEST_STATEID, which involves no storage, or else from a file.
func (p *prober) climbFromServer(ctx context.Context) bool {
	if export := p.result.ExportOverRDMA; export != nil && export.Failure != nil && export.Failure.TimedOut {
		p.stop(ctx, fromServer, "the server answers only NULL calls")
		return true
	}
	limit, err := p.client.EchoLimit(ctx)
	if limit = min(limit, p.limits().Read, p.result.ProvenToServer/nfs.EchoCost); err == nil && limit >= smallest {
		limit = 1 << (bits.Len(uint(limit)) - 1)
		draw := func(size int) error { return p.client.Echo(ctx, rpcSize(size, p.inlineToClient)) }
		if intact := p.climb(ctx, fromServer, "TEST_STATEID", limit, draw); !intact || p.result.ProvenFromServer >= fullPacket {
			return intact
		}
	}
	if p.client.Version() == "" {
		p.stop(ctx, fromServer, "the server sends large replies only from an export that this host may use")
		return true
	}
	file, size, err := p.client.FindFile(ctx, uint64(p.limits().Read))
	switch {
	case err != nil:
		p.stop(ctx, fromServer, "the search for a file to read failed: "+ownclient.Failure(err).Message)
	case size < smallest:
		p.stop(ctx, fromServer, "a short search found no file to read")
	default:
		return p.climbFile(ctx, file, size)
	}
	return true
}

func (p *prober) climbFile(ctx context.Context, file *nfs.File, fileSize uint64) bool {
	buffer := make([]byte, min(uint64(min(p.limits().Read, p.client.Limits().Read)), fileSize))
	return p.climb(ctx, fromServer, "READ", len(buffer), func(size int) error {
		_, err := file.ReadAt(ctx, buffer[:size], 0)
		switch {
		case size > fullPacket && errors.Is(err, context.DeadlineExceeded) && !p.readsOverTCP(ctx, file, buffer[:size]):
			return errSlowStorage
		case err == io.EOF: //nolint:errorlint // A wrapped EOF is a lost connection.
			return errFileShrank
		case err == nil && p.client.Limits().Read < size:
			return rpc.ErrTooLarge // The bytes came in several smaller replies.
		}
		return err
	})
}

// readsOverTCP tells storage that hangs from a reply that is lost. The first page needs no such test: it was read before.
func (p *prober) readsOverTCP(ctx context.Context, file *nfs.File, buffer []byte) bool {
	config := ownclient.Config(p.target)
	config.Version, config.Timeout = p.client.Version(), firstTimeout
	tcp := nfs.New(config)
	defer p.close(ctx, tcp)
	if tcp.Attach(ctx) != nil {
		return true // There is no control, so the loss stands.
	}
	_, err := file.Via(tcp).ReadAt(ctx, buffer, 0)
	return err == nil
}

// ProveReads goes on where Run had to stop for want of a large reply: it reads the start of a file
// at each size above target.Probe.ProvenFromServer, up to rsize. The path is relative to the export.
// It returns the extended results, and leaves the target as it is.
func ProveReads(ctx context.Context, target *facts.Target, path string, publish func(*facts.Probe)) *facts.Probe {
	earlier := target.Probe
	if earlier == nil || !earlier.Connected() || earlier.ToServer.Lost > 0 || earlier.FromServer.Lost > 0 {
		return earlier
	}
	p := newProber(ctx, target, publish)
	p.result = *snapshot(earlier)
	if mount := target.Mount; mount != nil && mount.RSize > 0 && earlier.ProvenFromServer >= mount.RSize {
		return earlier
	}
	defer p.close(ctx, p.client)
	defer p.count(ctx)

	var attributes nfs.Attributes
	file, err := p.client.Open(ctx, path)
	if err == nil {
		attributes, err = file.Stat(ctx)
	}
	if err == nil && attributes.Size > 0 {
		// Storage that is slow to start must not look like a lost reply.
		_, err = file.ReadAt(ctx, make([]byte, 1), 0)
	}
	if failure := ownclient.Failure(err); failure != nil {
		p.stop(ctx, fromServer, cmp.Or(failure.Obstacle, failure.Message))
	} else {
		p.stop(ctx, fromServer, "")
		p.climbFile(ctx, file, attributes.Size)
	}
	return &p.result
}
