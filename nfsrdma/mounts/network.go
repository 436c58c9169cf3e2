package mounts

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// volumes lists the NFS file systems whose connections belong to the reader's network namespace.
const volumes = "/proc/self/net/nfsfs/volumes"

// markOtherNetworks tells the mounts that were made here from those that were handed over, as to a container.
func markOtherNetworks(mounts []facts.Mount, tree *hosttree.Tree) {
	text, err := tree.Read(volumes)
	if err != nil || !tree.Live() {
		return
	}
	own := map[string]bool{}
	for line := range strings.Lines(text) {
		const deviceColumn = 3
		if columns := strings.Fields(line); len(columns) > deviceColumn {
			own[columns[deviceColumn]] = true
		}
	}
	for i := range mounts {
		if mounts[i].DeviceNumber != "" {
			mounts[i].OtherNetwork = new(!own[mounts[i].DeviceNumber])
		}
	}
}
