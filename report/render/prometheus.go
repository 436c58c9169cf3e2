package render

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

const metricPrefix = "nfsrdma_doctor_"

// Prometheus writes the report for node_exporter's textfile collector.
func Prometheus(w io.Writer, r *diagnosis.Report, _ Options) error { return new(Exporter).Write(w, r) }

// Exporter writes the metrics of one host's reports in turn, and keeps the counters that it sums from falling.
type Exporter struct{ exports exportTotals }

// Write writes the next report's.
func (e *Exporter) Write(w io.Writer, r *diagnosis.Report) error {
	const statuses = "0 ok, 1 warning, 2 fault, 3 "
	m, targetLabel := metrics{}, labelTargets(r)
	v := r.Verdict
	m.add("status", "The verdict: "+statuses+"could not tell.", float64(v.Status.ExitCode()), nil)
	m.add("verdict_info", "The root cause. It has no layer and no code when there is none.", 1, labels{
		"layer": string(v.Layer), "side": string(v.Side), "confidence": string(v.Confidence), "code": string(v.Code),
	})
	for _, l := range r.Layers {
		m.add("layer_status", "The state of a layer: "+statuses+"not checked.", float64(l.Status.ExitCode()),
			labels{"layer": string(l.Layer)})
	}
	for _, f := range r.Findings {
		targets := f.Targets
		if len(targets) == 0 {
			targets = []string{""}
		}
		for _, target := range targets {
			m.add("finding", "A finding of the last run.", 1, labels{
				"code": f.Code, "layer": string(f.Layer), "severity": string(f.Severity), "target": targetLabel.of(target),
			}.naming(r, f.Host))
		}
	}
	if len(r.Unseen) > 0 {
		m.add("unseen", "How many things were asked about and not seen.", float64(len(r.Unseen)), nil)
	}
	if !r.Time.IsZero() {
		m.add("last_run_timestamp_seconds", "When the host was observed.", float64(r.Time.Unix()), nil)
	}
	for _, figure := range r.Measurements {
		if targetLabel.of(figure.Target) != figure.Target {
			continue
		}
		all := labels{"target": figure.Target}.naming(r, figure.Host)
		maps.Copy(all, figure.Labels)
		m.add(figure.Name,
			"Measured by nfsrdma-doctor: "+strings.ReplaceAll(figure.Name, "_", " ")+".", figure.Value, all)
	}
	if len(r.Facts) == 1 {
		e.exports.update(r.Facts[0])
		e.exports.addTo(m)
		addPorts(m, r.Facts[0])
		addServer(m, r.Facts[0])
	}
	_, err := io.WriteString(w, m.String())
	return err
}

type labels map[string]string

// naming adds the host only where a report covers several. Prometheus knows which one it scraped.
func (l labels) naming(r *diagnosis.Report, host string) labels {
	if host != r.Host {
		l["host"] = host
	}
	return l
}

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (l labels) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if l[name] != "" {
			pairs = append(pairs, name+`="`+labelEscapes.Replace(Safe(l[name]))+`"`)
		}
	}
	if pairs == nil {
		return ""
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

// metrics holds each series once: node_exporter rejects a whole file in which one repeats.
type metrics map[string]*family

type family struct {
	help   string
	series map[string]float64
}

func (m metrics) add(name, help string, value float64, l labels) {
	m[name] = cmp.Or(m[name], &family{help, map[string]float64{}})
	m[name].series[l.String()] = value
}

func (m metrics) String() string {
	var b strings.Builder
	for _, short := range slices.Sorted(maps.Keys(m)) {
		name, kind, f := metricPrefix+short, "gauge", m[short]
		if strings.HasSuffix(name, "_total") {
			kind = "counter"
		}
		fmt.Fprintf(&b, "# HELP %s %s\n# TYPE %s %s\n", name, f.help, name, kind)
		for _, series := range slices.Sorted(maps.Keys(f.series)) {
			fmt.Fprintf(&b, "%s%s %s\n", name, series, strconv.FormatFloat(f.series[series], 'f', -1, 64))
		}
	}
	return b.String()
}
