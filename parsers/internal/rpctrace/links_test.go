package rpctrace

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// connectionTrace makes trace lines of steps such as "7 cm_send_req", or "7 established (9/0)" for an event.
func connectionTrace(steps ...string) string {
	var text strings.Builder
	for i, step := range steps {
		id, detail, _ := strings.Cut(step, " ")
		name := "cm_event_handler"
		if strings.HasPrefix(detail, "cm_") {
			name, detail = detail, ""
		}
		fmt.Fprintf(&text, "kworker/0:1-9 [000] ..... %d.000000: %s: ", 100+i, name)
		fmt.Fprintf(&text, "cm.id=%s src=192.0.2.2:4000 dst=192.0.2.1:20049 tos=0 %s\n", id, detail)
	}
	return text.String()
}

func TestAProgramsConnectionIsNotTheKernels(t *testing.T) {
	program := []string{
		"7 address resolved (0/0)", "7 route resolved (2/0)", "7 cm_send_req", "7 connect response (5/0)",
		"7 cm_disconnect", "7 disconnected (10/0)",
	}
	for name, c := range map[string]struct {
		steps []string
		want  []facts.IncidentKind
	}{
		"alone":      {program, nil},
		"unanswered": {program[:3], []facts.IncidentKind{facts.IncidentConnecting}},
		"while the kernel waits": {
			slices.Concat([]string{"3 cm_send_req"}, program), []facts.IncidentKind{facts.IncidentConnecting},
		},
		"before the kernel's ends": {
			slices.Concat(program, []string{"3 disconnected (10/0)"}), []facts.IncidentKind{facts.IncidentClose},
		},
	} {
		var got []facts.IncidentKind
		if trace := traceOf(t, connectionTrace(c.steps...)); trace != nil {
			for _, incident := range trace.Incidents {
				got = append(got, incident.Kind)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
