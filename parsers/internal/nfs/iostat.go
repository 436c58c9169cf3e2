package nfs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// iostatParser reads the means that nfsiostat and the mountstats program print for each operation.
type iostatParser struct {
	host    *facts.Host
	byMount map[string]*reports
	order   []*reports
	// open is the mount whose report is being read, and call the operation.
	open *reports
	call facts.CallLoad
	// heading names the columns of the figures that are being read.
	heading string
	figures []float64
	// strangers counts the lines since the last one that belonged to a report.
	strangers int
}

// reports sums up those of one mount. Of several, the first covers the time since mounting and is kept apart.
type reports struct {
	first, later facts.Workload
	count        int
}

var (
	iostatColumn     = lazy.Regexp(`ops/s|[kM]B/(?:s|op)|retrans|avg (?:RTT|exe|queue)`)
	iostatHeading    = lazy.Regexp(`^(?:Stats for )?\S+:/\S* mounted on (/.*):$`)
	operationHeading = lazy.Regexp(`^[A-Z][A-Z_]+:$`)
)

func (p *iostatParser) Feed(l *parse.Line) bool {
	// The mountstats program has some fifty lines before its operations.
	const mostStrangers = 80
	text := strings.Join(strings.Fields(l.Text), " ")
	switch {
	case l.Prompt:
		p.open, p.heading = nil, ""
	case strings.Contains(text, " mounted on "):
		p.open = nil
		if match := iostatHeading().FindStringSubmatch(text); match != nil {
			p.begin(match[1], l)
		}
	case p.tableLine(text, l), p.open != nil && p.listLine(text):
		p.strangers = 0
	case p.strangers == mostStrangers:
		p.open, p.heading = nil, ""
	default:
		p.strangers++
	}
	return p.open != nil
}

func (p *iostatParser) begin(mountPoint string, l *parse.Line) {
	if p.byMount[mountPoint] == nil && hasRoom(p.host, "mounts", len(p.order)) {
		w := facts.Workload{MountPoint: strings.Clone(mountPoint), Source: l.Source()}
		p.order = append(p.order, &reports{first: w, later: w})
		p.byMount[w.MountPoint] = p.order[len(p.order)-1]
	}
	if p.open, p.strangers = p.byMount[mountPoint], 0; p.open != nil {
		p.open.count++
	}
}

// tableLine reads nfsiostat's heading of an operation, or the figures under it. Versions differ in their columns,
// and a mailer wraps both lines.
func (p *iostatParser) tableLine(text string, l *parse.Line) bool {
	const longestHeading = 200
	name, rest, _ := strings.Cut(text, ":")
	switch {
	case (name == "read" || name == "write") && strings.Contains(rest, "ops/s"):
		if p.open == nil {
			p.begin("", l)
		}
		p.call, p.heading, p.figures = facts.CallLoad{Operation: strings.ToUpper(name)}, rest, nil
		return true
	case p.heading == "" || text == "" || len(p.heading) > longestHeading:
		return false
	case p.figures == nil && (text[0] < '0' || text[0] > '9'):
		p.heading += " " + text
		return true
	}
	// A count of retransmissions or errors is followed by its percentage, which takes its place.
	for field := range strings.FieldsSeq(text) {
		value, err := strconv.ParseFloat(strings.Trim(field, "(%)"), 64)
		switch {
		case err != nil || !(value >= 0 && value < 1e12):
			p.heading = ""
			return false
		case field[0] == '(' && p.figures != nil:
			p.figures[len(p.figures)-1] = value
		default:
			p.figures = append(p.figures, value)
		}
	}
	columns := iostatColumn().FindAllString(p.heading, -1)
	if len(p.figures) < len(columns) {
		return true
	}
	values := map[string]float64{}
	for i, column := range columns {
		values[column] = p.figures[i]
	}
	p.heading = ""
	if _, whole := values["avg exe"]; !whole {
		return false
	}
	c := &p.call
	c.PerSecond, c.Bytes, c.Resent = values["ops/s"], values["kB/op"]*(1<<10)+values["MB/op"]*(1<<20), values["retrans"]/100
	c.RoundTrip, c.Execute = milliseconds(values["avg RTT"]), milliseconds(values["avg exe"])
	c.Queue = max(c.Execute-c.RoundTrip, 0) // Old versions have no column for it.
	if queue, shown := values["avg queue"]; shown {
		c.Queue = milliseconds(queue)
	}
	if c.PerSecond > 0 {
		p.add()
	}
	return true
}

// listLine reads the four lines that the mountstats program has for an operation.
func (p *iostatParser) listLine(text string) bool {
	scans := func(format string, values ...any) bool {
		_, err := fmt.Sscanf(text, format, values...)
		return err == nil
	}
	var count uint64
	var a, b, c float64
	switch {
	case operationHeading().MatchString(text):
		p.call = facts.CallLoad{Operation: strings.TrimSuffix(text, ":")}
	case p.call.Operation == "":
		return false
	case scans("%d ops (", &count):
		p.call.Count = count
	case scans("avg bytes sent per op: %f avg bytes received per op: %f", &a, &b):
		p.call.Bytes = float64(uint32(a)) + float64(uint32(b))
	case scans("backlog wait: %f RTT: %f total execute time: %f", &a, &b, &c):
		p.call.Queue, p.call.RoundTrip, p.call.Execute = milliseconds(a), milliseconds(b), milliseconds(c)
		p.add()
	default:
		return false
	}
	return true
}

func milliseconds(n float64) time.Duration { return time.Duration(n * float64(time.Millisecond)) }

// add merges the call that has been read with those of the same operation. Its rate is a sum until Finish.
func (p *iostatParser) add() {
	const mostOperations = 128
	c := p.call
	if p.call = (facts.CallLoad{}); p.open == nil {
		return
	}
	w := &p.open.later
	// The mountstats program counts from the mounting on each time, so its last report stands for all.
	if p.open.count == 1 || c.Count > 0 {
		w = &p.open.first
	}
	switch i := slices.IndexFunc(w.Calls, func(known facts.CallLoad) bool { return known.Operation == c.Operation }); {
	case i < 0 && len(w.Calls) < mostOperations:
		w.Calls = append(w.Calls, c)
	case i < 0:
	case c.Count > 0 || c.PerSecond == 0:
		w.Calls[i] = c
	default:
		known := &w.Calls[i]
		known.PerSecond += c.PerSecond
		weight := c.PerSecond / known.PerSecond
		known.Bytes += weight * (c.Bytes - known.Bytes)
		known.Resent += weight * (c.Resent - known.Resent)
		known.Queue += time.Duration(weight * float64(c.Queue-known.Queue))
		known.RoundTrip += time.Duration(weight * float64(c.RoundTrip-known.RoundTrip))
		known.Execute += time.Duration(weight * float64(c.Execute-known.Execute))
	}
}

func (p *iostatParser) Finish() {
	for _, r := range p.order {
		w := r.later
		for i := range w.Calls {
			w.Calls[i].PerSecond /= float64(r.count - 1)
		}
		if w.Calls == nil {
			w = r.first
			w.SinceMount = true
		}
		cost := func(c facts.CallLoad) float64 { return (c.PerSecond + float64(c.Count)) * c.Execute.Seconds() }
		slices.SortStableFunc(w.Calls, func(a, b facts.CallLoad) int { return cmp.Compare(cost(b), cost(a)) })
		if w.Calls != nil {
			p.host.Tools.Workloads = append(p.host.Tools.Workloads, w)
		}
	}
}
