package mounts

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/nfstext"
)

// Checks returns the checks of mounts, their options and their connections.
func Checks() []diagnosis.Check {
	return slices.Concat(transportChecks(), optionChecks(), counterChecks(), []diagnosis.Check{unmountedCheck()})
}

// mostFindings keeps the report on a pasted table of 500 mounts readable.
const mostFindings = 5

// eachMount makes a check's function of one that judges a single mount. That is the target's, or
// each of the host's where nothing was singled out, as in pasted text.
func eachMount(judge func(*diagnosis.Pass, *facts.Mount) *diagnosis.Finding) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		reported := 0
		for _, m := range judged(p) {
			if f := judge(p, m); f != nil && reported < mostFindings {
				p.Report(*f)
				reported++
			}
		}
	}
}

func judged(p *diagnosis.Pass) []*facts.Mount {
	var mounts []*facts.Mount
	switch {
	case p.Target != nil && p.Target.Mount != nil:
		mounts = append(mounts, p.Target.Mount)
	case len(p.Host.Targets) == 0:
		for i := range p.Host.Mounts {
			mounts = append(mounts, &p.Host.Mounts[i])
		}
	}
	return mounts
}

// eachRDMAMount is eachMount for the mounts that really run over RDMA.
func eachRDMAMount(judge func(*diagnosis.Pass, *facts.Mount) *diagnosis.Finding) func(*diagnosis.Pass) {
	return eachMount(func(p *diagnosis.Pass, m *facts.Mount) *diagnosis.Finding {
		if !m.OverRDMA() {
			return nil
		}
		return judge(p, m)
	})
}

// name also serves for a pasted fragment that lacks its mount point.
func name(m *facts.Mount) string { return cmp.Or(m.MountPoint, "the mount") }

func serverOf(m *facts.Mount) string {
	if m.Address.IsValid() {
		return m.Address.String()
	}
	return cmp.Or(m.Server, "the server")
}

func has(options map[string]string, option string) bool {
	_, ok := options[option]
	return ok
}

func optionEvidence(m *facts.Mount) []facts.Source {
	return []facts.Source{m.RequestedSource, m.Source}
}

// remount returns the commands that mount m afresh over RDMA. No remount can change the transport
// or the sizes.
func remount(m *facts.Mount) string {
	protocol, server := "rdma", cmp.Or(m.Server, "SERVER")
	if m.Address.Is6() {
		protocol = "rdma6"
		if m.Server == m.Address.String() {
			server = "[" + server + "]"
		}
	}
	port := nfstext.RDMAPort
	if m.OverRDMA() && m.Port != 0 {
		port = m.Port
	}
	options := fmt.Sprintf("proto=%s,port=%d", protocol, port)
	if m.Version != "" {
		options = "vers=" + m.Version + "," + options
	}
	if has(m.Options, "ro") {
		options += ",ro"
	}
	if sec := m.Options["sec"]; sec != "" && sec != "sys" {
		options += ",sec=" + sec
	}
	at := diagnosis.Shell(cmp.Or(m.MountPoint, "MOUNTPOINT"))
	return fmt.Sprintf("umount %s && mount -t nfs -o %s %s %s",
		at, diagnosis.Shell(options), diagnosis.Shell(server+":"+cmp.Or(m.Export, "/EXPORT")), at)
}
