package nfs

import (
	"bytes"
	"cmp"
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// Maker says whose server it is, as far as its replies have shown. Finding that out takes no call of its own.
func (c *Client) Maker() facts.Maker { return cmp.Or(c.session.maker, c.maker) }

// Expect passes on what another client has found out about the server.
func (c *Client) Expect(maker facts.Maker) { c.maker = cmp.Or(c.maker, maker) }

// Identify makes the server show its maker, where there is no export to look up and no version to keep to.
func (c *Client) Identify(ctx context.Context) {
	if c.config.Version == "" {
		_ = c.negotiate(ctx, Versions[:len(Versions)-1]) // A server that refuses stays unknown.
	}
}

// LogsRefusals reports whether a call in a version that is not offered would alarm the server's admin.
// NFS-Ganesha logs each one over RDMA as critical, and offers only 4.0 there unless it is told otherwise.
func (c *Client) LogsRefusals() bool { return c.config.Dial != nil && c.Maker() == facts.Ganesha }

// candidates returns the versions in the order in which to try them. NFSv3 is always the last.
func (c *Client) candidates() []string {
	if c.LogsRefusals() {
		return []string{"4.0", "4.2", "4.1", "3"}
	}
	return Versions
}

// makerOfExchange reads the result of EXCHANGE_ID from its flags on. What makes no sense there tells nothing.
func makerOfExchange(result []byte) facts.Maker {
	d := xdr.NewDecoder(result)
	d.Skip(1)
	if protected := d.Bool(); protected {
		return ""
	}
	d.Skip(2)
	d.Opaque(maxName) // The server's owner.
	scope := d.Opaque(maxName)
	if bytes.HasSuffix(bytes.TrimRight(scope, "\x00"), []byte("_NFS-Ganesha")) {
		return facts.Ganesha
	}
	if d.Count(1) == 0 {
		return ""
	}
	domain, name := d.Text(maxName), d.Text(maxName)
	if d.Err() != nil {
		return ""
	}
	return facts.MakerNamed(domain, name)
}

// makerOfHandle knows the layouts of the two servers that do not name themselves.
func makerOfHandle(h handle) facts.Maker {
	switch {
	case isGaneshaHandle(h):
		return facts.Ganesha
	case isLinuxHandle(h):
		return facts.LinuxNFSD
	}
	return ""
}

// isGaneshaHandle follows its nfs_fh.h: a version, flags, the export's id, and the length of the rest.
func isGaneshaHandle(h handle) bool {
	const version, header = 0x43, 5
	if len(h) <= header || h[0] != version {
		return false
	}
	size := header + int(h[4])
	return len(h) == size || len(h) == xdr.Padded(size)
}

// isLinuxHandle follows fs/nfsd/nfsfh.h: version 1, a zero, the types of the file system's id and of the file's,
// and then the two ids. An export's own root has no file id.
func isLinuxHandle(h handle) bool {
	const header = 4
	idSizes := [...]int{8, 4, 12, 8, 8, 8, 16, 24}
	if len(h) < header || h[0] != 1 || h[1] != 0 || int(h[2]) >= len(idSizes) {
		return false
	}
	rootSize := header + idSizes[h[2]]
	if h[3] == 0 {
		return len(h) == rootSize
	}
	return len(h) > rootSize && len(h)%xdr.Unit == 0
}
