package fleet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// witnesses are the hosts that can say something about one server.
type witnesses struct {
	troubled, unaffected Hosts
	// accusers counts the troubled hosts whose own finding lies on the server's side.
	accusers int
}

// commonServers works across root causes, since one dead server shows in several ways: a host that
// had it mounted hangs, and one that had not is refused.
func commonServers(members []Member) []Server {
	for _, severity := range []diagnosis.Severity{diagnosis.Fault, diagnosis.Warning} {
		if servers := judgeServers(callWitnesses(members, severity)); len(servers) > 0 {
			return servers
		}
	}
	return []Server{}
}

func callWitnesses(members []Member, severity diagnosis.Severity) map[string]*witnesses {
	all := map[string]*witnesses{}
	for _, m := range members {
		for address, side := range experiences(m.Report, severity) {
			if all[address] == nil {
				all[address] = &witnesses{}
			}
			switch w := all[address]; side {
			case "":
				w.unaffected = append(w.unaffected, m.Name)
			case diagnosis.Server:
				w.accusers++
				fallthrough
			default:
				w.troubled = append(w.troubled, m.Name)
			}
		}
	}
	return all
}

// experiences maps each server of a report to the side of the trouble with it, or to "" for none. It
// leaves out a server that the host's own fault keeps it from judging.
func experiences(r *diagnosis.Report, severity diagnosis.Severity) map[string]diagnosis.Side {
	if r.Verdict.Status == diagnosis.StatusUnknown {
		return nil
	}
	sides := map[string]diagnosis.Side{}
	several := slices.ContainsFunc(r.Targets, func(t diagnosis.Target) bool { return t.Server != r.Targets[0].Server })
	for _, target := range r.Targets {
		side, blind := diagnosis.Side(""), target.Server == ""
		for _, f := range r.Findings {
			named := slices.Contains(f.Targets, target.Name)
			switch {
			case f.CausedBy != "" || !named && len(f.Targets) > 0:
			case f.Side == diagnosis.Client:
				blind = blind || f.Severity == diagnosis.Fault
			case f.Severity == severity && !named && several:
				blind = true // it could be about any of them
			case f.Severity == severity && side == "":
				side = cmp.Or(f.Side, diagnosis.UnknownSide)
			}
		}
		if (!blind || side == diagnosis.Server) && sides[target.Server] != diagnosis.Server {
			sides[target.Server] = cmp.Or(side, sides[target.Server])
		}
	}
	return sides
}

func judgeServers(all map[string]*witnesses) []Server {
	var troubled, unaffected int
	for _, w := range all {
		troubled, unaffected = troubled+len(w.troubled), unaffected+len(w.unaffected)
	}
	var servers []Server
	for _, address := range slices.Sorted(maps.Keys(all)) {
		w := all[address]
		troubledElsewhere, fineElsewhere := troubled-len(w.troubled), unaffected-len(w.unaffected)
		most := len(w.troubled) >= 2 && len(w.troubled) > len(w.unaffected)
		s := Server{Address: address, Confidence: diagnosis.Likely, Hosts: w.troubled, Unaffected: w.unaffected}
		share := fmt.Sprintf("%s of the %s that use it have trouble with it", units.Count(len(w.troubled)),
			units.Plural(len(w.troubled)+len(w.unaffected), "host"))
		if len(w.unaffected) == 0 {
			share = fmt.Sprintf("Each of the %s that use it has trouble with it", units.Plural(len(w.troubled), "host"))
		}
		switch {
		case w.accusers >= 2 && most:
			s.Summary = share + ", and their reports put the cause on the server."
		case w.accusers >= 2:
			s.Confidence = diagnosis.Possible
			s.Summary = share +
				", and their reports put the cause on the server. It serves the others, so look at how it treats these."
		case most && fineElsewhere > troubledElsewhere:
			s.Summary = share + ", while other servers work. Look at the server, its link and its switch port."
		case most && len(all) == 1:
			s.Confidence = diagnosis.Possible
			s.Summary = share +
				". No host uses another server, so the cause may also be a switch or a setting that they all share."
		default:
			continue
		}
		servers = append(servers, s)
	}
	return servers
}
