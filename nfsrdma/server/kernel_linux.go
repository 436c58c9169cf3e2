package server

import (
	"slices"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// nfsdSetListeners is from linux/nfsd_netlink.h.
const nfsdSetListeners = 6

func kernelServesNfsdctl() bool {
	family, err := netlink.GenlFamilyGet("nfsd")
	return err == nil && slices.ContainsFunc(family.Ops, func(op netlink.GenlOp) bool {
		return op.ID == nfsdSetListeners
	})
}

func spaceOf(dir string) (space, error) {
	var fs unix.Statfs_t
	err := unix.Statfs(dir, &fs)
	return space{
		size: fs.Blocks * uint64(fs.Bsize), free: fs.Bavail * uint64(fs.Bsize), inodes: fs.Files, freeInodes: fs.Ffree,
		readOnly: fs.Flags&unix.ST_RDONLY != 0,
	}, err
}
