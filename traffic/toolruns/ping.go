package toolruns

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func checkPings(p *diagnosis.Pass) {
	for _, ping := range p.Host.Network.Pings {
		if s := judgePing(ping, p.Host.Network.Pings); s != nil {
			// A firewall may treat ping unlike RDMA.
			s.Severity, s.Side = diagnosis.Warning, diagnosis.Fabric
			s.Confidence = cmp.Or(s.Confidence, diagnosis.Possible)
			s.Evidence = []facts.Source{ping.Source}
			s.Names = diagnosis.Names{"server": ping.Target}
			p.Report(*s)
		} else if ping.Received > 0 {
			p.Clear("%s answers ping", ping.Target)
		}
	}
}

func judgePing(ping facts.Ping, all []facts.Ping) *sighting {
	answeredBelow := func(bytes int) bool {
		return slices.ContainsFunc(all, func(o facts.Ping) bool {
			return o.Target == ping.Target && o.Received > 0 && o.Bytes < bytes
		})
	}
	const standardPayload = 1472
	isJumbo := ping.Bytes > standardPayload
	lost := ping.Sent - ping.Received
	switch {
	case ping.Received > 0 && lost > 1 && lost*20 > ping.Sent: // One answer may be on its way when ping is stopped.
		return seen(condition.PacketLoss, "ping loses %d of %d packets to %s", lost, ping.Sent, ping.Target)
	case ping.Received > 0, ping.Sent == 0 && ping.Error == "":
		return nil
	case isJumbo && (answeredBelow(ping.Bytes) || ping.Error == "Message too long" || ping.Error == "Frag needed"):
		s := seen(condition.PathMTU, "ping packets of %d bytes do not reach %s", ping.Bytes, ping.Target)
		s.Confidence = diagnosis.Likely
		return s
	}
	s := seen(condition.ServerUnreachable, "%s does not answer ping", ping.Target)
	if ping.Error != "" {
		s.Title += ": " + ping.Error
	} else if isJumbo {
		s.Title += fmt.Sprintf(" with %d bytes; if a plain ping works, an MTU on the way is too small", ping.Bytes)
	}
	s.Detail = "A firewall may also drop ping alone."
	s.Suspicion = answeredBelow(math.MaxInt)
	return s
}
