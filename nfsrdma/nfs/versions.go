package nfs

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
)

// reached is how one version fared with the export.
type reached struct {
	dialect dialect
	root    handle
	limits  Limits
	err     error
}

func (c *Client) reach(ctx context.Context, version string) (r reached) {
	switch version {
	case "3":
		r.dialect = v3{c}
	case "4.0", "4.1", "4.2":
		r.dialect = v4{c, uint32(version[2] - '0')}
	default:
		return reached{err: fmt.Errorf("NFS version %q: %w", version, errors.ErrUnsupported)}
	}
	r.root, r.limits, r.err = r.dialect.attach(ctx)
	if r.err != nil {
		r.err = blameSourcePort(c.RPC, r.err)
	}
	c.Expect(makerOfHandle(r.root))
	c.tried[version] = r
	return r
}

// Tried reports whether the version has been used to look for the export.
func (c *Client) Tried(version string) bool {
	_, tried := c.tried[version]
	return tried
}

// Try says whether a version reaches the export, and leaves the client with the version that it has.
// The server is not asked about one that has been tried.
func (c *Client) Try(ctx context.Context, version string) error {
	if c.Tried(version) {
		return c.tried[version].err
	}
	return c.reach(ctx, version).err
}

// V4Path looks for the export under the ends of its path, with a minor version that was tried and did not
// find the whole. That is where it is if the server's NFSv4 root is not its "/". The result may be "".
func (c *Client) V4Path(ctx context.Context, version string) string {
	d := c.tried[version].dialect
	var top handle
	if v, ok := d.(v4); !ok || v.do(ctx, rpc.Call{}, operation{code: opPutRootFH}, getFH(&top)) != nil {
		return ""
	}
	// Every server has a root, so that one counts only if NFSv3 shows it to be the same directory.
	isExport := func(_ handle, end string) bool { return end != "/" }
	if three := c.tried["3"]; three.root != nil && three.err == nil {
		want, err := three.dialect.getattr(ctx, three.root)
		if err != nil {
			return ""
		}
		isExport = func(found handle, _ string) bool {
			got, err := d.getattr(ctx, found)
			return err == nil && got.FileID == want.FileID && got.Modified.Equal(want.Modified)
		}
	}
	names := strings.Split(path.Clean(c.config.Export), "/")[1:]
	for i := range names {
		end := "/" + path.Join(names[i+1:]...)
		found, err := walk(ctx, d, top, end)
		if err == nil && isExport(found, end) {
			return end
		}
		if err != nil && !Answered(err) {
			break
		}
	}
	return ""
}

// Directories names the directories in the export's top directory, and says whether one reply held them all.
func (c *Client) Directories(ctx context.Context) (names []string, all bool, err error) {
	err = c.Attach(ctx)
	if err != nil {
		return nil, false, err
	}
	listed, err := c.dialect.list(ctx, c.root, position{}, minTransfer)
	for _, e := range listed.entries {
		if e.Directory {
			names = append(names, e.name)
		}
	}
	return names, listed.last, during("READDIR", err)
}
