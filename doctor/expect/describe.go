package expect

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/portuse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/traits"
)

// ErrUnhealthy is the refusal to take a sick host for the site's norm.
var ErrUnhealthy = errors.New("no site file was written, as this host is not known to be healthy")

// bandwidthMargin is how many times slower than the model a host may read. The test is short, and the
// server is shared.
const bandwidthMargin = 4

// Describe writes a site file that the report's host meets, and so do those that are set up like it.
func Describe(r *diagnosis.Report) ([]byte, error) {
	if status := r.Verdict.Status; status == diagnosis.StatusFault || status == diagnosis.StatusUnknown {
		return nil, fmt.Errorf("%w: %s", ErrUnhealthy, r.Verdict.Summary)
	}
	if len(r.Facts) != 1 {
		return nil, fmt.Errorf("a site file is written from one host, and the input has %d", len(r.Facts))
	}
	host := r.Facts[0]
	declared := declarations{Version: formatVersion, Ports: portRules(host), Mounts: mountRules(host)}
	if len(declared.Ports)+len(declared.Mounts) == 0 {
		return nil, errors.New("no site file was written, as neither an active RDMA port nor a mount was seen")
	}
	var text bytes.Buffer
	text.WriteString(heading(r))
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(declared), encoder.Close()); err != nil {
		return nil, err
	}
	return text.Bytes(), nil
}

func heading(r *diagnosis.Report) string {
	origin := "Written by nfsrdma-doctor"
	if r.Host != "" {
		origin += " from " + r.Host
	}
	if !r.Time.IsZero() {
		origin += r.Time.Format(" on 2006-01-02")
	}
	lines := []string{origin + ", for --expect."}
	if r.Verdict.Status == diagnosis.StatusWarning {
		lines = append(lines, "REVIEW THIS FILE: that host had warnings, and what causes them may be expected below.")
	}
	for _, f := range r.Findings {
		if f.Severity == diagnosis.Warning {
			lines = append(lines, fmt.Sprintf("  %s: %s", f.Code, f.Title))
		}
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("# " + render.Safe(line) + "\n")
	}
	return text.String()
}

// portRules names no device where there is one port, since a twin may call its adapter something else.
func portRules(host *facts.Host) (rules []*portRule) {
	for _, p := range portuse.Of(host) {
		if !p.InUse || p.State != facts.PortActive {
			continue
		}
		rule := &portRule{Device: literal(p.Device.Name), Port: p.Number, Rate: linkRate(p.Rate), MTU: p.ActiveMTU}
		if p.Carrier != nil {
			rule.InterfaceMTU = p.Carrier.MTU
		}
		if version := firmwareVersion(p.Device); version != "" {
			rule.Firmware = words{literal(version)}
		}
		rules = append(rules, rule)
	}
	if len(rules) == 1 {
		unnamed := *rules[0]
		unnamed.Device, unnamed.Port = "", 0
		if !reflect.ValueOf(unnamed).IsZero() {
			rules[0] = &unnamed
		}
	}
	return rules
}

// mountRules gives an automounted path no rule of its own, which would demand that it be mounted.
func mountRules(host *facts.Host) (rules []*mountRule) {
	var common options
	anyOnDemand, first := false, true
	for _, target := range mountedTargets(host) {
		telling := tellingOptions(target.Mount)
		if first {
			common, first = slices.Clone(telling), false
		}
		common = slices.DeleteFunc(common, func(o option) bool { return !slices.Contains(telling, o) })
		if isOnDemand(host, target.Mount.MountPoint) {
			anyOnDemand = true
			continue
		}
		rule := &mountRule{Path: literal(target.Mount.MountPoint), Options: telling}
		// A longer read than that of the scratch file sets a mark which a plain diagnose may not reach.
		if v := target.Verification; v != nil && v.Origin == facts.FileScratch && host.Run != nil &&
			host.Run.Scope == "" {
			rule.LeastBandwidth = bandwidth(v.ReadRate / bandwidthMargin)
		}
		rules = append(rules, rule)
	}
	if anyOnDemand && len(common) > 0 {
		rules = append(rules, &mountRule{Options: common})
	}
	return rules
}

// mountedTargets takes the RDMA mounts of a pasted text for its targets.
func mountedTargets(host *facts.Host) []facts.Target {
	targets := slices.DeleteFunc(slices.Clone(host.Targets), func(t facts.Target) bool { return t.Mount == nil })
	for i := range host.Mounts {
		if m := &host.Mounts[i]; len(host.Targets) == 0 && m.OverRDMA() && !m.Covered &&
			strings.HasPrefix(m.MountPoint, "/") {
			targets = append(targets, facts.Target{Mount: m})
		}
	}
	return targets
}

func tellingOptions(m *facts.Mount) (telling options) {
	for _, name := range slices.Sorted(maps.Keys(m.Options)) {
		if traits.IsTellingOption(name) {
			telling = append(telling, option{name, literal(m.Options[name])})
		}
	}
	return telling
}

// literal returns the pattern that matches this name alone.
func literal(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
}
