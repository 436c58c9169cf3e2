package tracecheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func clientReads(p *diagnosis.Pass) {
	eachIncident(emptyRead)(p)
	errorAfterCleanRead(p)
}

func emptyRead(_ *facts.Trace, in *facts.Incident) *diagnosis.Sighting {
	if in.Kind != facts.IncidentEmptyRead {
		return nil
	}
	s := &diagnosis.Sighting{Condition: condition.ClientReadError}
	if in.Payload > 0 {
		s.Title = fmt.Sprintf("The server wrote %s for a READ, and the client's kernel found none and gave EIO",
			units.Bytes(in.Payload))
		return s
	}
	s.Title = "A READ returned neither data nor the file's end, which the client turns into EIO"
	s.Detail = "The trace cannot rule out that the server really sent such a reply."
	s.Confidence, s.Side = diagnosis.Possible, diagnosis.UnknownSide
	return s
}

// errorAfterCleanRead blames the client when a program got EIO and nothing in the trace could give it.
func errorAfterCleanRead(p *diagnosis.Pass) {
	t := p.Host.Trace
	failures, read := programErrors(p), largestChunkRead(t)
	if len(failures) == 0 || read == nil || !isClean(t) {
		return
	}
	s := &diagnosis.Sighting{
		Title: fmt.Sprintf("The server delivered the %s of a READ, yet the program got EIO: "+
			"the client's kernel is at fault", units.Bytes(read.Payload)),
		Detail:   "No transfer failed, and the server answered correctly and reported the data written.",
		Evidence: slices.Concat(failures, quoteEnd(read)),
	}
	if t.OldTransport != nil && mayLoseLargeReads(p.Host.System.Kernel) {
		s.Condition, s.Confidence = condition.LargeReadsForgotten, diagnosis.Likely
		s.Evidence = append(s.Evidence, *t.OldTransport)
	} else {
		s.Confidence = diagnosis.Possible
		s.Detail += " This counts only if the program read during the trace."
	}
	report(p, s)
	suspect(p, read, "Its data came in a Write chunk and every step succeeded, so the error arose in the client")
}

// programErrors quotes the I/O errors of programs on the host. A paste may give the shell another
// name than the log, so those of a host that has no trace and is no server count too.
func programErrors(p *diagnosis.Pass) []facts.Source {
	var quotes []facts.Source
	for _, host := range append([]*facts.Host{p.Host}, p.Peers...) {
		isAnother := host.Trace != nil || host.Role == facts.RoleServer || host.Server != nil || len(p.Peers) > 3
		if host != p.Host && isAnother {
			continue
		}
		for _, event := range host.Log.Events {
			if strings.HasPrefix(event.Signature, "nfs.io-error") && len(quotes) < 2 {
				quotes = append(quotes, event.Samples[:min(len(event.Samples), 1)]...)
			}
		}
	}
	return quotes
}

// largestChunkRead returns the largest READ whose data the server put in a Write chunk.
func largestChunkRead(t *facts.Trace) *facts.Task {
	var largest *facts.Task
	placed := func(c facts.Chunk) bool { return c.Kind == facts.WriteChunk && c.Returned != nil && *c.Returned > 0 }
	for i := range t.Tasks {
		task := &t.Tasks[i]
		if task.Procedure == "READ" && task.Outcome == facts.TaskOK && slices.ContainsFunc(task.Chunks, placed) &&
			(largest == nil || task.Payload > largest.Payload) {
			largest = task
		}
	}
	return largest
}

func quoteEnd(task *facts.Task) []facts.Source {
	var quotes []facts.Source
	for _, step := range task.Steps[max(len(task.Steps)-3, 0):] {
		quotes = append(quotes, step.Source)
	}
	return quotes
}

// isClean reports whether nothing below the client's NFS code failed in a way that gives EIO.
func isClean(t *facts.Trace) bool {
	return t.Summary.Failed == 0 && !slices.ContainsFunc(t.Incidents, func(in facts.Incident) bool {
		return in.Kind != facts.IncidentClose && (in.Kind != facts.IncidentStatus || isIOError(&in))
	})
}

var losesLargeReads = lazy.Regexp(`^$|^3\.([7-9]|1[0-4])\b`)

// mayLoseLargeReads takes the kernel's release, which is empty if it is unknown.
func mayLoseLargeReads(release string) bool { return losesLargeReads().MatchString(release) }
