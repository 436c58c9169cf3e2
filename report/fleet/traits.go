package fleet

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// The traits that hosts are compared in. Their names appear in the JSON.
const (
	kernel       = "kernel"
	rdmaStack    = "RDMA stack"
	adapter      = "adapter"
	firmware     = "firmware"
	rate         = "rate"
	rdmaMTU      = "RDMA MTU"
	interfaceMTU = "interface MTU"
	mount        = "mount"
	server       = "server"
	options      = "options"
)

var traitOrder = []string{kernel, rdmaStack, adapter, firmware, rate, rdmaMTU, interfaceMTU, mount, server, options}

// ownOptions differ between hosts that are set up alike, or repeat the server.
var ownOptions = []string{"addr", "clientaddr", "mountaddr", "mountport"}

// subject is a trait within the scope where its values can be compared: a firmware's version means
// something only beside that of the same model.
type subject struct{ trait, of string }

func compareSubjects(a, b subject) int {
	return cmp.Or(cmp.Compare(slices.Index(traitOrder, a.trait), slices.Index(traitOrder, b.trait)), cmp.Compare(a.of, b.of))
}

// traitsOf returns a host's values for each subject: one for each port, or each option. What the
// report does not show is left out, so that it cannot make the host look odd.
func traitsOf(r *diagnosis.Report, usualMounts []string) map[subject][]string {
	traits := map[subject][]string{}
	add := func(trait, of, value string) {
		if s := (subject{trait, of}); value != "" {
			traits[s] = append(traits[s], value)
		}
	}
	inventory := r.Inventory
	add(kernel, "", inventory.Kernel)
	add(rdmaStack, "", inventory.OFED)
	// Only a run on the host itself shows that something is absent.
	if !r.Time.IsZero() && inventory.Kernel != "" {
		if inventory.OFED == "" {
			add(rdmaStack, "", "the kernel's own")
		}
		for _, point := range usualMounts {
			traits[subject{mount, point}] = []string{"not in the report"}
		}
	}
	for _, port := range inventory.Ports {
		model := cmp.Or(port.Model, port.Driver)
		add(adapter, "", model)
		add(firmware, model, port.Firmware)
		add(rate, model, figure(port.Rate, " Gb/s"))
		add(rdmaMTU, "", figure(float64(port.MTU), ""))
		add(interfaceMTU, "", figure(float64(port.InterfaceMTU), ""))
	}
	for _, m := range inventory.Mounts {
		if slices.Contains(usualMounts, m.MountPoint) {
			traits[subject{mount, m.MountPoint}] = []string{"present"}
		}
		add(server, m.MountPoint, m.Server)
		for name, value := range m.Options {
			if !slices.Contains(ownOptions, name) {
				add(options, m.MountPoint, strings.TrimSuffix(name+"="+value, "="))
			}
		}
	}
	for s, values := range traits {
		slices.Sort(values)
		traits[s] = slices.Compact(values)
	}
	return traits
}

func figure(value float64, unit string) string {
	if value == 0 {
		return ""
	}
	return strconv.FormatFloat(value, 'g', -1, 64) + unit
}

// usualMounts returns the mount points that most hosts have. A host that lost its mount finds nothing
// wrong by itself.
func usualMounts(members []Member) []string {
	counts := map[string]int{}
	for _, m := range members {
		for _, mounted := range m.Report.Inventory.Mounts {
			counts[mounted.MountPoint]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return 2*count <= len(members) })
	return slices.Collect(maps.Keys(counts))
}
