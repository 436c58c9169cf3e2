package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

var resultsChecks = []diagnosis.Check{results}

var results = diagnosis.Check{
	For: condition.TrafficRoutine, PerHost: true,
	Run: eachRun(func(r run) {
		p, t := r.pass, r.asked()
		switch {
		case t.Climbed:
			p.Vouch("Send, Write and Read with %s verified up to %s, %s",
				r.host(), units.Exact(t.passedUpTo()), words.Way(t.NoCM))
			if r.haltedBy(facts.HaltOutOfTime) {
				p.Skip("not all was measured: %s", r.Halt.Message)
			}
		case r.haltedBy(facts.HaltNoVerbs):
			p.Skip("%s; %s", r.Halt.Message, r.Halt.Advice)
		case r.haltedBy(facts.HaltOutOfTime) && t.passedUpTo() > 0:
			p.Skip("%s after sizes up to %s had passed:  %s",
				r.Halt.Message, units.Exact(t.passedUpTo()), r.again())
		case r.haltedBy(facts.HaltOutOfTime):
			p.Skip("%s:  %s", r.Halt.Message, r.again())
		default:
			p.Skip("the test with %s did not finish", r.host())
		}
		for i := range r.Tests {
			showEnds(p, r, r.test(i))
		}
		showMeasurements(p, r, t)
	}),
}

func showEnds(p *diagnosis.Pass, r run, t test) {
	table := diagnosis.Table{
		Title:   "Selected " + words.Way(t.NoCM),
		Columns: []string{"end", "port", "fabric", "GID", "MTU", "rate", "PCIe"},
	}
	for _, side := range bothSides {
		end := t.end(side)
		if end.Endpoint.Device == "" {
			continue
		}
		row := []string{
			string(side), words.Port(end.Endpoint), end.Endpoint.Fabric, words.GID(end.Endpoint), "", "", "",
		}
		if mtu := end.Endpoint.PathMTU; mtu > 0 {
			row[4] = strconv.Itoa(mtu)
			if end.PortMTU > 0 && end.PortMTU != mtu {
				row[4] += fmt.Sprintf(" (port: %d)", end.PortMTU)
			}
		}
		if end.Rate > 0 {
			row[5] = units.BitRate(end.Rate * 1e9)
		}
		if limit := pcieLimit(end.PCIe); limit > 0 {
			row[6] = diagnosis.PCIeLinkWords(end.PCIe) + ", " + units.BitRate(limit)
		}
		for i := range row {
			row[i] = cmp.Or(row[i], "-")
		}
		table.Rows = append(table.Rows, row)
	}
	if table.Rows != nil {
		p.Show(table)
	}
	if len(t.Connects) > 0 && !t.NoCM {
		ratio := float64(len(t.failedConnects())) / float64(len(t.Connects))
		p.Measure("traffic_connect_failure_ratio", ratio, map[string]string{"peer": r.Peer})
	}
}

func showMeasurements(p *diagnosis.Pass, r run, t test) {
	table := diagnosis.Table{Title: "Measured", Columns: []string{"test", "size", "result"}}
	var connects []time.Duration
	for _, c := range t.Connects {
		if !c.Failed() {
			connects = append(connects, c.Elapsed)
		}
	}
	slices.Sort(connects)
	if len(connects) > 0 && !t.NoCM {
		table.Rows = append(table.Rows, []string{"Connect", "-", fmt.Sprintf("%d of %d; median %s, max %s",
			len(connects), len(t.Connects),
			units.Duration(connects[len(connects)/2]), units.Duration(slices.Max(connects)))})
	}
	for _, x := range t.Transfers {
		labels := map[string]string{"peer": r.Peer, "size": strconv.Itoa(x.Size)}
		if l := x.Latency; l != nil && !x.Failed() {
			table.Rows = append(table.Rows, []string{"Send latency, one way", units.Exact(x.Size),
				fmt.Sprintf("median %s, p99 %s, max %s",
					units.Duration(l.Median), units.Duration(l.P99), units.Duration(l.Max))})
			p.Measure("traffic_latency_median_seconds", l.Median.Seconds(), labels)
			p.Measure("traffic_latency_p99_seconds", l.P99.Seconds(), labels)
			p.Measure("traffic_latency_max_seconds", l.Max.Seconds(), labels)
		} else if rate := x.ByteRate(); rate > 0 {
			what := string(x.Operation) + ", " + words.Direction(x.ToServer)
			table.Rows = append(table.Rows, []string{what, units.Exact(x.Size), t.describeRate(rate)})
			labels["operation"], labels["to"] = strings.ToLower(string(x.Operation)), "client"
			if x.ToServer {
				labels["to"] = "server"
			}
			p.Measure("traffic_bytes_per_second", rate, labels)
		}
	}
	if table.Rows != nil {
		p.Show(table)
	}
}
