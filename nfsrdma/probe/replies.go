package probe

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math/bits"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpcrdma"
)

// climbFromServer draws large replies: by TEST_STATEID, which involves no storage, or else from a file.
func (p *prober) climbFromServer(ctx context.Context) bool {
	if export := p.result.ExportOverRDMA; export != nil && export.Failure != nil && export.Failure.TimedOut {
		p.stop(ctx, fromServer, "the server answers only empty test calls")
		return true
	}
	limit, err := p.client.EchoLimit(ctx)
	if limit = min(limit, p.limits().Read, p.result.ProvenToServer/nfs.EchoCost); err == nil && limit >= smallest {
		limit = 1 << (bits.Len(uint(limit)) - 1)
		draw := func(size int) error { return p.client.Echo(ctx, rpcSize(size, p.inlineToClient)) }
		if intact := p.climb(ctx, fromServer, "TEST_STATEID", limit, draw); !intact ||
			p.result.ProvenFromServer >= fullPacket {
			return intact
		}
	}
	if p.client.Version() == "" && p.target.Export == "" {
		p.stop(ctx, fromServer, "large replies need an export here; name one as SERVER:/EXPORT")
		return true
	}
	if p.client.Version() == "" {
		p.stop(ctx, fromServer, "the server sends large replies only from an export that this host may use")
		return true
	}
	found, err := p.client.Search(ctx, uint64(p.limits().Read))
	if err != nil {
		p.stop(ctx, fromServer, "the search for a file to read failed: "+builtinclient.Failure(err).Message)
		return true
	}
	if found.File != nil {
		p.record(ctx, func(r *facts.Probe) { r.FromServer.File = found.Path })
	}
	if found.Size >= smallest && !p.climbFile(ctx, found.File, found.Size) {
		return false
	}
	return found.Size >= fullPacket || p.climbListing(ctx, found.Directory)
}

func (p *prober) climbFile(ctx context.Context, file *nfs.File, fileSize uint64) bool {
	buffer := make([]byte, min(uint64(min(p.limits().Read, p.client.Limits().Read)), fileSize))
	intact := p.climb(ctx, fromServer, "READ", len(buffer), func(size int) error {
		read := func(file *nfs.File) error {
			_, err := file.ReadAt(ctx, buffer[:size], 0)
			return err
		}
		err := read(file)
		switch {
		// The first page cannot wait for storage: it was read before.
		case size > fullPacket && errors.Is(err, context.DeadlineExceeded) && !p.passesOverTCP(ctx, file, read):
			return errSlowStorage
		case err == io.EOF: //nolint:errorlint // A wrapped EOF is a lost connection.
			return errFileShrank
		case err == nil && p.client.Limits().Read < size:
			return rpc.ErrTooLarge // The bytes came in several smaller replies.
		}
		return err
	})
	if intact {
		p.timeLargeReads(ctx, file, buffer)
	}
	return intact
}

// climbListing proves the way back where no file may be read, before the mount lists the same directory.
func (p *prober) climbListing(ctx context.Context, directory *nfs.File) bool {
	if directory == nil {
		p.stop(ctx, fromServer, errNothingLarge.Error())
		return true
	}
	// A listing ends with a whole entry, so only one that may exceed a packet is sure to fill it.
	return p.climb(ctx, fromServer, "READDIR", 2*fullPacket, func(size int) error {
		whole, err := directory.List(ctx, size)
		list := func(directory *nfs.File) error {
			_, err := directory.List(ctx, size)
			return err
		}
		switch {
		case errors.Is(err, context.DeadlineExceeded) && !p.passesOverTCP(ctx, directory, list):
			return errSlowStorage
		case err == nil && whole:
			return errNothingLarge
		}
		return err
	})
}

// passesOverTCP tells storage that hangs from a reply that is lost.
func (p *prober) passesOverTCP(ctx context.Context, file *nfs.File, call func(*nfs.File) error) bool {
	config := builtinclient.Config(p.target)
	config.Version, config.Timeout = p.client.Version(), firstTimeout
	tcp := nfs.New(config)
	defer p.close(ctx, tcp)
	if tcp.Attach(ctx) != nil {
		return true // There is no control, so the loss stands.
	}
	return call(file.Via(tcp)) == nil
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
	if errors.Is(err, rpcrdma.ErrNoTime) {
		<-ctx.Done() // The run is out of time, and must not go on to load the mount with sizes that are not proven.
		return earlier
	}
	if err == nil {
		attributes, err = file.Stat(ctx)
	}
	if err == nil && attributes.Size > 0 {
		// Storage that is slow to start must not look like a lost reply.
		_, err = file.ReadAt(ctx, make([]byte, 1), 0)
	}
	if failure := builtinclient.Failure(err); failure != nil {
		p.stop(ctx, fromServer, cmp.Or(failure.Obstacle, failure.Message))
	} else {
		p.stop(ctx, fromServer, "")
		p.climbFile(ctx, file, attributes.Size)
	}
	return &p.result
}
