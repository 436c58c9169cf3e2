package condition

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
)

// Short names that keep the declarations readable.
type (
	spec   = diagnosis.Condition
	steps  = []diagnosis.Step
	causes = []*diagnosis.Condition
)

const (
	note    = diagnosis.Info
	warning = diagnosis.Warning
	fault   = diagnosis.Fault

	certain  = diagnosis.Certain
	likely   = diagnosis.Likely
	possible = diagnosis.Possible

	client     = diagnosis.Client
	server     = diagnosis.Server
	fabric     = diagnosis.Fabric
	eitherSide = diagnosis.UnknownSide

	infiniBand = topology.InfiniBand
	roce       = topology.RoCE
	iwarp      = topology.IWARP
)

// do is a step on the host where the condition was seen. Several commands run one after another.
func do(text string, commands ...string) diagnosis.Step { return stepOn("", text, commands) }

func onClient(text string, commands ...string) diagnosis.Step { return stepOn(client, text, commands) }

func onServer(text string, commands ...string) diagnosis.Step { return stepOn(server, text, commands) }

func onBoth(text string, commands ...string) diagnosis.Step {
	return stepOn(diagnosis.Both, text, commands)
}

func stepOn(host diagnosis.Side, text string, commands []string) diagnosis.Step {
	step := diagnosis.Step{Text: text, Command: strings.Join(commands, "; "), Host: host}
	return withOtherServers(step.InOmniPathTerms(omniPathTerms))
}

func isIWARP(s diagnosis.Scene) bool { return s.Fabric() == iwarp }

func notIWARP(s diagnosis.Scene) bool { return !isIWARP(s) }

// known is for [diagnosis.Step.If]: the step needs this name.
func known(name string) func(diagnosis.Scene) bool {
	return func(s diagnosis.Scene) bool { return s.Has(name) }
}

// unknown is for a step that stands in for one that needs this name.
func unknown(name string) func(diagnosis.Scene) bool {
	return func(s diagnosis.Scene) bool { return !s.Has(name) }
}
