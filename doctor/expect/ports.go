package expect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/portuse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/yamlfile"
)

// ports returns those that the rule speaks of.
func (e *Expectations) ports(r *portRule, host *facts.Host) (ports []portuse.Port) {
	for _, p := range portuse.Of(host) {
		if (r.Port == 0 || r.Port == p.Number) && (r.Device == "" && p.InUse || e.names(r.Device, p.Device.Name)) {
			ports = append(ports, p)
		}
	}
	return ports
}

// deviation is what differs from one key of a rule.
type deviation struct {
	title       string
	key, wanted string
	seen        facts.Source
}

func (e *Expectations) report(p *diagnosis.Pass, section string, index int, d *deviation) {
	if d != nil {
		quoted := e.quote(yamlfile.Path{section, index, d.key}, d.key+": "+d.wanted)
		p.Report(diagnosis.Sighting{Title: d.title, Evidence: []facts.Source{d.seen, quoted}})
	}
}

func (e *Expectations) eachPortRule(compare func(*portRule, *facts.Host) *deviation) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		for i, rule := range e.declared.Ports {
			e.report(p, "ports", i, compare(rule, p.Host.Setup()))
		}
	}
}

func (e *Expectations) eachPort(compare func(*portRule, portuse.Port) *deviation) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		for i, rule := range e.declared.Ports {
			for _, port := range e.ports(rule, p.Host.Setup()) {
				e.report(p, "ports", i, compare(rule, port))
			}
		}
	}
}

func (e *Expectations) missingDevice(r *portRule, host *facts.Host) *deviation {
	if r.Device == "" || host.DeviceList == nil || len(e.ports(r, host)) > 0 {
		return nil
	}
	var present []string
	for _, device := range host.Devices {
		if e.names(r.Device, device.Name) && len(device.Ports) == 0 {
			return nil // its ports were not seen
		}
		present = append(present, device.Name)
	}
	return &deviation{
		fmt.Sprintf("%s is expected, but this host has %s", e.Redactor.Text(r.name()),
			cmp.Or(diagnosis.List(present), "no RDMA device")),
		"device", e.Redactor.Text(r.Device), *host.DeviceList,
	}
}

func (r *portRule) name() string {
	if r.Port == 0 {
		return r.Device
	}
	return fmt.Sprintf("%s port %d", r.Device, r.Port)
}

// noActivePort is content with one active port among those that a rule names.
func (e *Expectations) noActivePort(r *portRule, host *facts.Host) *deviation {
	ports := e.ports(r, host)
	mayBeActive := func(p portuse.Port) bool { return p.State == "" || p.State == facts.PortActive }
	if r.Device == "" || len(ports) == 0 || slices.ContainsFunc(ports, mayBeActive) {
		return nil
	}
	title := fmt.Sprintf("%s is %s, and is expected to be ACTIVE", ports[0], ports[0].State)
	return &deviation{title, "device", e.Redactor.Text(r.Device), ports[0].Source}
}

// firmwareVersion drops the board's identifier, which some drivers add after a space.
func firmwareVersion(device *facts.Device) string {
	version, _, _ := strings.Cut(device.Firmware, " ")
	return version
}

func (e *Expectations) otherFirmware(r *portRule, p portuse.Port) *deviation {
	version := firmwareVersion(p.Device)
	allows := func(pattern string) bool { return matches(pattern, version) }
	if len(r.Firmware) == 0 || version == "" || slices.ContainsFunc(r.Firmware, allows) {
		return nil
	}
	var wanted []string
	for _, pattern := range r.Firmware {
		wanted = append(wanted, e.Redactor.Release(pattern))
	}
	return &deviation{
		fmt.Sprintf("%s runs firmware %s, not the expected %s", p.Device.Name, version, strings.Join(wanted, " or ")),
		"firmware", strings.Join(wanted, ", "), p.Device.Source,
	}
}

func lowerRate(r *portRule, p portuse.Port) *deviation {
	if p.State != facts.PortActive || p.Rate == 0 || p.Rate >= float64(r.Rate) {
		return nil
	}
	title := fmt.Sprintf("%s runs at %g Gb/s, below the expected %g", p, p.Rate, r.Rate)
	return &deviation{title, "rate", fmt.Sprint(r.Rate), p.Source}
}

func otherMTU(r *portRule, p portuse.Port) *deviation {
	switch {
	case p.State != facts.PortActive:
	case r.InterfaceMTU != 0 && p.Carrier != nil && p.Carrier.MTU != 0 && p.Carrier.MTU != r.InterfaceMTU:
		return &deviation{
			fmt.Sprintf("%s has MTU %d, not the expected %d", p.Carrier.Name, p.Carrier.MTU, r.InterfaceMTU),
			"interface_mtu", fmt.Sprint(r.InterfaceMTU), p.Carrier.Source,
		}
	case r.MTU != 0 && p.ActiveMTU != 0 && p.ActiveMTU != r.MTU:
		title := fmt.Sprintf("%s has RDMA MTU %d, not the expected %d", p, p.ActiveMTU, r.MTU)
		return &deviation{title, "mtu", fmt.Sprint(r.MTU), p.Source}
	}
	return nil
}
