package traits

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// The values of Mount.
const (
	present = "present"
	Absent  = "not in the report"
)

// Values holds a host's values for each subject, sorted: one for each port, or each option.
type Values map[Subject][]string

// Scope says what a comparison can make use of.
type Scope struct {
	// Mounts are the mount points whose absence counts.
	Mounts []string
	// OneHost adds the names of ports, interfaces and routers, which differ between hosts that are set up alike.
	OneHost bool
}

// ownOptions differ between hosts that are set up alike, or repeat the server.
var ownOptions = []string{"addr", "clientaddr", "mountaddr", "mountport"}

// Of leaves out what the report does not show, so that it cannot pass for a difference.
func Of(r *diagnosis.Report, scope Scope) Values {
	v := Values{}
	inventory := r.Inventory
	v.add(Kernel, "", inventory.Kernel)
	v.add(RDMAStack, "", inventory.OFED)
	// Only a run on the host itself shows that something is absent.
	if !r.Time.IsZero() && inventory.Kernel != "" {
		if inventory.OFED == "" {
			v.add(RDMAStack, "", "the kernel's own")
		}
		for _, point := range scope.Mounts {
			v.add(Mount, point, Absent)
		}
	}
	for _, port := range inventory.Ports {
		v.addPort(port, scope)
	}
	for _, m := range inventory.Mounts {
		v.addMount(m, scope)
	}
	for _, target := range r.Targets {
		v.add(Route, target.Name, route(target.Path, scope))
	}
	if inventory.Server != nil {
		v.addServer(inventory.Server)
	}
	for s, values := range v {
		slices.Sort(values)
		v[s] = slices.Compact(values)
	}
	return v
}

func (v Values) add(trait Trait, of, value string) {
	if s := (Subject{trait, of}); value != "" {
		v[s] = append(v[s], value)
	}
}

func (v Values) addPort(port diagnosis.InventoryPort, scope Scope) {
	model := cmp.Or(port.Model, port.Driver)
	v.add(Adapter, "", model)
	v.add(Firmware, model, port.Firmware)
	v.add(PCIeLink, model, port.PCIeLink)
	v.add(Rate, model, figure(port.Rate, " Gb/s"))
	v.add(RDMAMTU, "", figure(float64(port.MTU), ""))
	v.add(InterfaceMTU, "", figure(float64(port.InterfaceMTU), ""))
	v.add(Fabric, "", port.Fabric)
	v.add(FlowControl, "", port.FlowControl)
	if scope.OneHost {
		v.add(Ports, "", fmt.Sprintf("%s port %d", port.Device, port.Port))
	}
}

func (v Values) addMount(m diagnosis.InventoryMount, scope Scope) {
	if slices.Contains(scope.Mounts, m.MountPoint) {
		v[Subject{Mount, m.MountPoint}] = []string{present}
	}
	v.add(Server, m.MountPoint, m.Server)
	for name, value := range m.Options {
		if !slices.Contains(ownOptions, name) {
			v.add(Options, m.MountPoint, strings.TrimSuffix(name+"="+value, "="))
		}
	}
	if m.ReadAhead != nil {
		v.add(ReadAhead, m.MountPoint, units.Exact(*m.ReadAhead))
	}
}

func (v Values) addServer(server *diagnosis.InventoryServer) {
	if server.Threads != nil {
		v.add(Threads, "", strconv.Itoa(*server.Threads))
	}
	if server.Listeners != nil {
		v.add(Listeners, "", cmp.Or(strings.Join(server.Listeners, ", "), "none"))
	}
	if server.Exports != nil {
		v[Subject{Trait: Exports}] = []string{}
	}
	for _, export := range server.Exports {
		name := export.Path + " to " + export.Clients
		v.add(Exports, "", name)
		for _, option := range export.Options {
			v.add(ExportOptions, name, option)
		}
	}
}

// route goes by a target's hops, which the reports of every release have.
func route(hops []string, scope Scope) string {
	if len(hops) == 0 {
		return ""
	}
	way, interfaces := "with no router", []string{}
	for _, hop := range hops[:len(hops)-1] { // the last is the server
		switch {
		case strings.HasPrefix(hop, "router ") && scope.OneHost:
			way = "through " + hop
		case strings.HasPrefix(hop, "router "):
			way = "through a router"
		case !strings.Contains(hop, " port "):
			interfaces = append(interfaces, hop)
		}
	}
	if scope.OneHost {
		return strings.Join(interfaces, " on ") + " " + way
	}
	return way
}

func figure(value float64, unit string) string {
	if value == 0 {
		return ""
	}
	return strconv.FormatFloat(value, 'g', -1, 64) + unit
}

// Own returns, of each host's values of a set, those that some other host lacks.
func Own(hosts ...[]string) [][]string {
	counts := map[string]int{}
	for _, values := range hosts {
		for _, value := range values {
			counts[value]++
		}
	}
	own := make([][]string, len(hosts))
	for i, values := range hosts {
		own[i] = slices.DeleteFunc(slices.Clone(values), func(value string) bool { return counts[value] == len(hosts) })
	}
	return own
}
