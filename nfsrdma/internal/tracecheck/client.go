package tracecheck

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func clientChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		For: condition.ClientReadError,
		Run: func(p *diagnosis.Pass) {
			ofIncidents(emptyRead)(p)
			errorAfterCleanRead(p)
		},
	}}
}

const didTheirPart = "The wire and the server did their part: no completion failed, and the server answered in form and reported the data written. "

func emptyRead(_ *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	switch {
	case in.Kind != facts.IncidentEmptyRead:
		return notMine
	case in.Payload > 0:
		return diagnosis.Sighting{Title: fmt.Sprintf("The server wrote %s for a READ, and the client's kernel found none and gave EIO", units.Bytes(in.Payload))}
	}
	return diagnosis.Sighting{
		Title: "A READ returned neither data nor the file's end, which the client turns into EIO", Confidence: diagnosis.Possible,
		Side:        diagnosis.UnknownSide,
		Explanation: "Either the server sent such a reply, or the client's kernel lost track of the data in the Write chunk.",
	}
}

// errorAfterCleanRead blames the client when a program got EIO and nothing in the trace could give it.
func errorAfterCleanRead(p *diagnosis.Pass) {
	t := p.Host.Trace
	failures, read := programErrors(p), placedRead(t)
	if len(failures) == 0 || read == nil || !isClean(t) {
		return
	}
	f := diagnosis.Sighting{
		Title: fmt.Sprintf("The server delivered the %s of a READ, yet the program got EIO: the client's kernel is at fault",
			units.Bytes(read.Payload)),
		Evidence: slices.Concat(failures, quoteEnd(read)), Confidence: diagnosis.Possible,
	}
	if t.OldTransport != nil && mayLoseLargeReads(p.Host.System.Kernel) {
		f.Confidence, f.Evidence = diagnosis.Likely, append(f.Evidence, *t.OldTransport)
		f.Explanation = didTheirPart + "The trace is that of a kernel up to 3.15, and from 3.7 to 3.14 the client forgets data that " +
			"arrives in a Write chunk. Files of a few hundred bytes need no chunk, and so can be read. NFSv3 is no way round it."
		f.Fix = []string{
			`Upgrade the client to Linux 3.15 or later, which has "SUNRPC: Fix large reads on NFS/RDMA". Until then mount with proto=tcp.`,
			`To confirm it, read the file again and look for "server cheating in read reply" with "recvd 0":  rpcdebug -m nfs -s xdr`,
		}
	} else {
		f.Explanation = didTheirPart + "If the program's read was made during this trace, the error arose in the client's kernel; if not, trace it again."
	}
	weigh(p, &f)
	p.Report(f)
	p.Suspect(read, "Its data came in a Write chunk and every step succeeded, so the error arose after it, in the client")
}

// programErrors quotes the I/O errors of programs on the host. A paste may give the shell another
// name than the log, so those of a host that has no trace and is no server count too.
func programErrors(p *diagnosis.Pass) []facts.Source {
	var quotes []facts.Source
	for _, host := range append([]*facts.Host{p.Host}, p.Peers...) {
		if host != p.Host && (host.Trace != nil || host.Role == facts.RoleServer || host.Server != nil || len(p.Peers) > 3) {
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

// placedRead returns the largest READ whose data the server put in a Write chunk.
func placedRead(t *facts.Trace) *facts.Task {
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

// isClean says that nothing below the client's NFS code failed in a way that gives EIO.
func isClean(t *facts.Trace) bool {
	return t.Summary.Failed == 0 && !slices.ContainsFunc(t.Incidents, func(in facts.Incident) bool {
		return in.Kind != facts.IncidentClose && (in.Kind != facts.IncidentStatus || serverIO(t, &in).Title != "")
	})
}

var losesLargeReads = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^$|^3\.([7-9]|1[0-4])\b`) })

// mayLoseLargeReads takes the kernel's release, which is empty if it is unknown.
func mayLoseLargeReads(release string) bool { return losesLargeReads().MatchString(release) }
