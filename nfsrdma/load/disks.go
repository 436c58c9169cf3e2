package load

import (
	"fmt"
	"path"
	"time"

	"github.com/prometheus/procfs/blockdevice"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// disk is a block device's counters, and an export that lies on it.
type disk struct {
	blockdevice.Diskstats
	export string
}

// readDisks finds the devices by the mount table alone, since an exported file system may hang.
func readDisks(tree *hosttree.Tree, s *facts.Server) []disk {
	exportOn := map[string]string{}
	for _, export := range s.Exports {
		if holder := tree.Mounts.Holder(path.Join(s.ExportRoot, export.Path)); holder != nil {
			// Btrfs has a number of its own, and only its device's name tells.
			exportOn[holder.DeviceNumber], exportOn[holder.Device] = export.Path, export.Path
		}
	}
	fs, err := blockdevice.NewDefaultFS()
	if err != nil {
		return nil
	}
	all, _ := fs.ProcDiskstats() // Without them no disk is judged.
	var disks []disk
	for _, stats := range all {
		for _, name := range []string{
			fmt.Sprintf("%d:%d", stats.MajorNumber, stats.MinorNumber), "/dev/" + stats.DeviceName,
		} {
			if export, holds := exportOn[name]; holds {
				disks = append(disks, disk{stats, export})
				break
			}
		}
	}
	return disks
}

func diskChanges(before, now []disk) []facts.DiskLoad {
	const sector = 512
	rise := func(from, to uint64) uint64 { return max(from, to) - from }
	mean := func(milliseconds, requests uint64) time.Duration {
		return time.Duration(milliseconds) * time.Millisecond / time.Duration(max(requests, 1))
	}
	earlier := map[string]disk{}
	for _, d := range before {
		earlier[d.DeviceName] = d
	}
	var loads []facts.DiskLoad
	for _, b := range now {
		a, seen := earlier[b.DeviceName]
		if !seen {
			continue
		}
		reads, writes := rise(a.ReadIOs, b.ReadIOs), rise(a.WriteIOs, b.WriteIOs)
		loads = append(loads, facts.DiskLoad{
			Name: b.DeviceName, Export: b.export, Reads: reads, Writes: writes,
			Bytes: sector * rise(a.ReadSectors+a.WriteSectors, b.ReadSectors+b.WriteSectors),
			ReadTime: mean(rise(a.ReadTicks, b.ReadTicks),
				reads), WriteTime: mean(rise(a.WriteTicks, b.WriteTicks), writes),
		})
	}
	return busiest(loads, func(d facts.DiskLoad) uint64 {
		return d.Reads*uint64(d.ReadTime+1) + d.Writes*uint64(d.WriteTime+1)
	})
}
