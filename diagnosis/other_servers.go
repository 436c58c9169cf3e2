package diagnosis

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// ServerSteps has the steps for one task on each maker's NFS server. Those of [facts.OtherMaker] are neutral.
type ServerSteps map[facts.Maker][]Step

// OnOtherServers makes this a step for Linux's nfsd alone. Any other server gets its own steps in its place, or
// the neutral ones. Where the maker is not known, both are given and say whom they are for.
func (s Step) OnOtherServers(others ServerSteps) Step {
	s.otherServers = others
	return s
}

// OnAppliances gives the steps that replace this one on a server that has no Linux shell.
func (s Step) OnAppliances(others ServerSteps) Step {
	s.appliances = others
	return s
}

func (all ServerSteps) of(maker facts.Maker) []Step {
	if own, found := all[maker]; found {
		return own
	}
	return all[facts.OtherMaker]
}

// fitToServer returns the steps for that maker's server.
func fitToServer(steps []Step, maker facts.Maker) []Step {
	var fitted, neutral []Step
	neutralAt := 0
	for _, step := range steps {
		switch {
		case maker == facts.LinuxNFSD:
			fitted = append(fitted, step)
		case maker == "" && step.otherServers != nil:
			step.Text += " (Linux's nfsd)"
			fitted = append(fitted, step)
			neutral, neutralAt = appendNew(neutral, step.otherServers[facts.OtherMaker]), len(fitted)
		case step.otherServers != nil:
			fitted = appendNew(fitted, step.otherServers.of(maker))
		case maker.IsAppliance() && step.Host == Server && step.appliances != nil:
			fitted = appendNew(fitted, step.appliances.of(maker))
		case maker.IsAppliance() && step.Host == Server:
			step.Command = ""
			fitted = append(fitted, step)
		default:
			fitted = append(fitted, step)
		}
	}
	for i := range neutral {
		neutral[i].Text += " (any other NFS server)"
	}
	return slices.Insert(fitted, neutralAt, neutral...)
}

// appendNew leaves out the steps that are there already, as several of nfsd's may have one counterpart.
func appendNew(steps, more []Step) []Step {
	for _, step := range more {
		if !slices.ContainsFunc(steps, func(s Step) bool { return s.Text == step.Text && s.Command == step.Command }) {
			steps = append(steps, step)
		}
	}
	return steps
}
