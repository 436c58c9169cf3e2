package nfs

import (
	"context"
	"net/netip"
	"path"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// OpMount names, in an OpError, the exchange with NFSv3's mount service. It always runs over TCP.
const OpMount = "MNT"

// OpBind names the question to rpcbind about that service's port.
const OpBind = "rpcbind"

const (
	mountProgram = 100005
	mountVersion = 3
	procMount    = 1
	procDump     = 2
	procUnmount  = 3
	procExports  = 5

	maxFlavours   = 64
	maxExportList = 256 << 10
)

// Export is a line of `showmount -e`.
type Export struct {
	Path    string
	Clients []string
}

// RegisteredPort asks the server's rpcbind for a program's TCP port.
func (c *Client) RegisteredPort(ctx context.Context, program, version uint32) (uint16, error) {
	return c.lookupPort(ctx, c.config.Server, program, version)
}

func (c *Client) lookupPort(ctx context.Context, host netip.Addr, program, version uint32) (uint16, error) {
	rpcbind := c.overTCP(netip.AddrPortFrom(host, c.config.BindPort), false)
	defer rpcbind.Close()
	return rpc.LookupPort(ctx, rpcbind, program, version, host.Unmap().Is6())
}

func (c *Client) mountd(ctx context.Context) (_ *rpc.Client, err error) {
	host, port := c.config.Mountd.Addr(), c.config.Mountd.Port()
	if !host.IsValid() {
		host = c.config.Server
	}
	if port == 0 {
		if port, err = c.lookupPort(ctx, host, mountProgram, mountVersion); err != nil {
			return nil, during(OpBind, err)
		}
	}
	return c.overTCP(netip.AddrPortFrom(host, port), true), nil
}

// mount fetches the export's handle and unmounts at once. The handle stays valid, and the server's
// list of mounts is as it was even if we are killed later.
func (c *Client) mount(ctx context.Context) (handle, error) {
	mountd, err := c.mountd(ctx)
	if err != nil {
		return nil, err
	}
	defer mountd.Close()
	call := rpc.Call{
		Program: mountProgram, Version: mountVersion, Procedure: procMount, Args: xdr.Encoder{}.Text(c.config.Export),
	}
	reply, err := mountd.Do(ctx, call)
	if err != nil {
		return nil, blameSourcePort(mountd, err)
	}
	if status := Status(reply.Uint32()); status != 0 {
		return nil, blameSourcePort(mountd, status)
	}
	root, err := c.decodeMount(reply.Decoder)

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	c.undoMount(ctx, mountd, call)
	return root, err
}

// undoMount leaves the server's list of mounts as it was. Linux counts a client's mounts, but by RFC 1813 UMNT
// removes the entry that a real mount made too; that one is then made again. The list is advisory, so errors
// are ignored, as umount ignores them.
func (c *Client) undoMount(ctx context.Context, mountd *rpc.Client, mount rpc.Call) {
	unmount := mount
	unmount.Procedure = procUnmount
	if !c.config.StayListed {
		_, _ = mountd.Do(ctx, unmount)
		return
	}
	before, err := c.countListed(ctx, mountd)
	if err != nil {
		return
	}
	_, _ = mountd.Do(ctx, unmount)
	after, err := c.countListed(ctx, mountd)
	if err != nil || after < before {
		_, _ = mountd.Do(ctx, mount)
	}
}

// countListed returns how many clients the server lists as having the export mounted.
func (c *Client) countListed(ctx context.Context, mountd *rpc.Client) (int, error) {
	call := rpc.Call{Program: mountProgram, Version: mountVersion, Procedure: procDump, MaxReply: maxExportList}
	reply, err := mountd.Do(ctx, call)
	if err != nil {
		return 0, err
	}
	count := 0
	for reply.Bool() {
		reply.Text(maxName) // the client
		if path.Clean(reply.Text(maxName)) == path.Clean(c.config.Export) {
			count++
		}
	}
	return count, reply.Err()
}

func (c *Client) decodeMount(d *xdr.Decoder) (handle, error) {
	root := handle(d.Text(maxHandle3))
	flavours := make([]uint32, d.Count(maxFlavours))
	c.mountFlavours = nil
	for i := range flavours {
		flavours[i] = d.Uint32()
		c.mountFlavours = append(c.mountFlavours, flavourName(flavours[i]))
	}
	// Like the kernel's client, we take an empty list and AUTH_NONE to allow any flavour.
	if d.Err() == nil && len(flavours) > 0 && !slices.Contains(flavours, rpc.AuthSys) &&
		!slices.Contains(flavours, rpc.AuthNone) {
		return nil, ErrWrongSec
	}
	return root, d.Err()
}

// Exports asks the mount service what the server exports, and to whom.
func (c *Client) Exports(ctx context.Context) ([]Export, error) {
	mountd, err := c.mountd(ctx)
	if err != nil {
		return nil, err
	}
	defer mountd.Close()
	reply, err := mountd.Do(ctx,
		rpc.Call{Program: mountProgram, Version: mountVersion, Procedure: procExports, MaxReply: maxExportList})
	if err != nil {
		return nil, during("EXPORT", err)
	}
	return decodeExports(reply.Decoder)
}

func decodeExports(d *xdr.Decoder) (exports []Export, err error) {
	for d.Bool() {
		export := Export{Path: d.Text(maxName)}
		for d.Bool() {
			export.Clients = append(export.Clients, d.Text(maxName))
		}
		exports = append(exports, export)
	}
	if d.Err() != nil {
		return nil, d.Err()
	}
	return exports, nil
}
