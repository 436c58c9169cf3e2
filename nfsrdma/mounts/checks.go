package mounts

import (
	"cmp"
	"maps"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Checks returns the checks of mounts, their options and their connections.
func Checks() []diagnosis.Check {
	// What a counter shows of a mount that reads well can still break it later.
	counter := diagnosis.Weight{RuledOutBy: diagnosis.Reading, Lingers: true}
	eitherEnd := counter
	eitherEnd.Side = diagnosis.UnknownSide
	return []diagnosis.Check{
		{For: condition.TCPMount, Run: fewOfEachKind(checkTransport)},
		{For: condition.SharesRDMA, Run: eachRDMAMount(checkTCPRequest)},
		{For: condition.SharesTCP, Run: checkNewMount},
		{For: condition.NoMountHelper, Run: checkMountHelper},
		{For: condition.SmallRsize, Run: eachRDMAMount(checkSizes)},
		{For: condition.TLSOverRDMA, Run: eachRDMAMount(checkTLS)},
		{For: condition.SoftMount, Run: eachRDMAMount(checkSoft)},
		{For: condition.SlowOptions, Run: eachRDMAMount(checkSlowOptions)},
		{For: condition.NconnectIgnored, Run: eachRDMAMount(checkNconnect)},
		{For: condition.ServerOtherPort, PerHost: true, Run: checkRequestedPorts},
		{For: condition.RPCReconnects, Weight: counter, Run: eachRDMAMount(checkReconnects)},
		{For: condition.ProtocolError, Weight: eitherEnd, Run: eachRDMAMount(badReplies.check)},
		{For: condition.MarshalFailures, Run: eachRDMAMount(unpreparedCalls.check)},
		{For: condition.RegionRecovery, Run: eachRDMAMount(recoveredRegions.check)},
		{For: condition.StrayReplies, Run: eachRDMAMount(strayReplies.check)},
		{
			For: condition.CallsWaiting, Weight: diagnosis.Weight{RuledOutBy: diagnosis.Reading},
			Run: eachRDMAMount(checkWaitingCalls),
		},
		{For: condition.BlockedPrograms, PerHost: true, Run: checkPrograms},
		{For: condition.ConnectionStuck, Run: eachRDMAMount(checkConnections)},
		{For: condition.IOError, Run: eachRDMAMount(checkOperations)},
		{For: condition.RPCRoutine, Run: eachRDMAMount(showConnections)},
		{For: condition.NFSRoutine, Run: eachMount(checkLayout)},
		{For: condition.WouldUseTCP, Run: checkWanted},
		{For: condition.NFSRoutine, Run: suggestMount},
		{For: condition.NotMounted, Run: checkMounted},
	}
}

// mountCheck judges one mount, and returns nil if nothing is wrong.
type mountCheck func(*diagnosis.Pass, *facts.Mount) *diagnosis.Sighting

// mostFindings keeps the report on a pasted table of 500 mounts readable.
const mostFindings = 5

// eachMount judges the target's mount or, where there are no targets, as in pasted text, each of the host's.
func eachMount(judge mountCheck) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		var findings []diagnosis.Sighting
		for _, m := range judged(p) {
			f := judge(p, m)
			if f == nil {
				continue
			}
			names := diagnosis.Names{"mount": m.MountPoint, "export": m.Export}
			maps.Copy(names, f.Names)
			f.Names = names
			findings = append(findings, *f)
		}
		// The worst come first, so that notes never crowd out a fault.
		order := map[diagnosis.Severity]int{diagnosis.Fault: -1, diagnosis.Info: 1}
		slices.SortStableFunc(findings, func(a, b diagnosis.Sighting) int {
			return order[a.Severity] - order[b.Severity]
		})
		for _, f := range findings[:min(len(findings), mostFindings)] {
			p.Report(f)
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
func eachRDMAMount(judge mountCheck) func(*diagnosis.Pass) {
	return eachMount(func(p *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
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
