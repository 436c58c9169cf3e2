package render

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// nagiosStates are the plugin states, by exit status.
var nagiosStates = [...]string{"OK", "WARNING", "CRITICAL", "UNKNOWN"}

// nagiosFigures each give one value however many mounts there are, since NRPE passes on 1 KiB at most.
var nagiosFigures = []struct {
	label, unit, measurement string
	join                     func([]float64) float64
}{
	{"connect", "s", "connect_seconds", slices.Max[[]float64]},
	{"round_trip", "s", "rpc_round_trip_seconds", slices.Max[[]float64]},
	{"read_per_second", "B", "read_bytes_per_second", slices.Min[[]float64]},
	{"calls", "c", "connection_calls_total", total},
	{"connects", "c", "connection_connects_total", total},
	{"threads", "", "server_threads", total},
	{"clients", "", "server_clients", total},
}

func total(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum
}

// nagios writes the one line of a monitoring plugin, with its performance data.
func nagios(w io.Writer, r *diagnosis.Report, _ Options) error {
	text := r.Verdict.Summary
	if r.Verdict.Code != "" {
		text = string(r.Verdict.Code) + ": " + text
	}
	_, err := fmt.Fprintf(w, "%s | %s\n", NagiosStatus(r.Verdict.Status, text), strings.Join(performanceData(r), " "))
	return err
}

// NagiosStatus is the line up to its performance data.
func NagiosStatus(status diagnosis.Status, text string) string {
	const longest = 400
	// A bar would start the performance data, and Nagios reads \n as a line break and shows markup.
	text = strings.NewReplacer("|", "/", `\`, "/", "<", "(", ">", ")").Replace(Safe(text))
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return "NFSRDMA " + nagiosStates[status.ExitCode()] + ": " + text
}

func performanceData(r *diagnosis.Report) []string {
	roots := map[diagnosis.Severity]int{}
	for _, f := range r.Findings {
		if f.CausedBy == "" {
			roots[f.Severity]++
		}
	}
	data := []string{
		fmt.Sprintf("faults=%d;;0;0", roots[diagnosis.Fault]),
		fmt.Sprintf("warnings=%d;0;;0", roots[diagnosis.Warning]),
		fmt.Sprintf("unseen=%d;;;0", len(r.Unseen)),
		fmt.Sprintf("mounts=%d;;;0", len(r.Targets)),
	}
	measured := map[string][]float64{}
	for _, m := range r.Measurements {
		measured[m.Name] = append(measured[m.Name], m.Value)
	}
	for _, figure := range nagiosFigures {
		if values := measured[figure.measurement]; values != nil {
			value := strconv.FormatFloat(figure.join(values), 'f', 6, 64)
			value = strings.TrimSuffix(strings.TrimRight(value, "0"), ".")
			data = append(data, figure.label+"="+value+figure.unit+";;;0")
		}
	}
	return data
}
