package verify

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Witness reads the export without the kernel's client. Paths are relative to the export.
type Witness interface {
	// FileID returns the inode number.
	FileID(ctx context.Context, path string) (uint64, *facts.CallFailure)
	// ReadAt fills p, short of the end of the file or a failure.
	ReadAt(ctx context.Context, path string, p []byte, offset int64) (int, *facts.CallFailure)
}

func notTried(reason string) facts.Reading { return facts.Reading{Reason: reason} }

// secondOpinions has the built-in client make a read both ways. want is nil if any bytes will do.
func (e *engine) secondOpinions(r request, want, mounts []byte) (tcp, rdma facts.Reading) {
	if want == nil && e.content != nil {
		want = e.expected(r)
	}
	judge := func(got []byte, opinion facts.Reading) facts.Reading {
		got = got[:min(len(got), len(want))]
		switch {
		case opinion.Outcome != facts.ReadWell || bytes.Equal(got, want):
		case bytes.Equal(got, mounts):
			opinion.Outcome = facts.SameWrongBytes
		default:
			opinion.Outcome = facts.OtherWrongBytes
		}
		return opinion
	}
	overTCP, tcp := e.fetch(e.TCP, r)
	if want == nil && tcp.Outcome == facts.ReadWell {
		want = overTCP
	}
	tcp = judge(overTCP, tcp)
	e.announce()
	if reason := e.whyNotRDMA(tcp); reason != "" {
		return tcp, notTried(reason)
	}
	return tcp, judge(e.fetch(e.RDMA, r))
}

func (e *engine) whyNotRDMA(tcp facts.Reading) string {
	probe := e.probe()
	switch {
	case e.target.Mount == nil:
		return "the file is not on NFS"
	case !e.target.Mount.OverRDMA():
		return "the mount does not use RDMA"
	case probe != nil && !probe.Connected():
		return cmp.Or(probe.NotRun, "new RDMA connections get no answer")
	case tcp.Failure != nil && tcp.Failure.TimedOut && tcp.Failure.Operation == "READ":
		return "another read that hangs would tie up one more of the server's threads"
	}
	return ""
}

// fetch reads the file under test, having made sure that the path leads the built-in client to the same one.
func (e *engine) fetch(witness Witness, r request) ([]byte, facts.Reading) {
	if e.exported == nil && witness != nil {
		return nil, notTried("the file's path in the export is not known")
	}
	if witness == nil {
		return nil, notTried("the file is not on NFS")
	}
	id, opinion := e.lookUp(witness, *e.exported)
	if opinion.Outcome != facts.ReadWell {
		return nil, opinion
	}
	if id != e.opened.inode {
		return nil, notTried("the file's path now leads to another file")
	}
	buffer := make([]byte, r.length)
	n, opinion := e.readLookedUp(witness, buffer, r.offset)
	return buffer[:n], opinion
}

func (e *engine) lookUp(witness Witness, path string) (uint64, facts.Reading) {
	ctx, cancel := e.clock.helperContext()
	defer cancel()
	id, failure := witness.FileID(ctx, path)
	// The mount has done this, so a refusal is meant for the built-in client.
	return id, opinionOf(ctx, failure, failure != nil && failure.Answered())
}

func (e *engine) readLookedUp(witness Witness, buffer []byte, offset int64) (int, facts.Reading) {
	ctx, cancel := e.clock.helperContext()
	defer cancel()
	n, failure := witness.ReadAt(ctx, *e.exported, buffer, offset)
	denials := []int{int(syscall.EPERM), int(syscall.EACCES)} // NFS shares these numbers.
	return n, opinionOf(ctx, failure, failure != nil &&
		(failure.AuthStatus != 0 || slices.Contains(denials, failure.NFSStatus)))
}

func opinionOf(ctx context.Context, failure *facts.CallFailure, refused bool) facts.Reading {
	deadline, _ := ctx.Deadline()
	switch {
	case failure == nil:
		return facts.Reading{Outcome: facts.ReadWell}
	case failure.Obstacle != "":
		return notTried(failure.Obstacle)
	case ctx.Err() != nil || past(deadline):
		return notTried("the run had no time left")
	case refused:
		return notTried("the server refused it: " + failure.Message)
	}
	return facts.Reading{Outcome: facts.ReadFailed, Failure: failure}
}

// examineHang asks whether the server still answers, and whether it can deliver what the mount waits for.
func (e *engine) examineHang() {
	hang, probe := e.result.Hang, e.probe()
	// A probe that got no answer has asked all that already.
	if e.TCP == nil || e.clock.interrupted() || probe != nil && probe.NotRun == "" && !probe.Connected() {
		return
	}
	e.begin("asking the server directly", 0)
	if _, hang.TCP = e.lookUp(e.TCP, ""); hang.TCP.Outcome == facts.ReadFailed {
		return
	}
	if hang.Call == facts.CallRead && hang.Path == "" {
		r := request{offset: hang.Offset, length: min(hang.Length, e.readLimit().largest())}
		hang.TCP, hang.RDMA = e.secondOpinions(r, nil, nil)
		return
	}
	if hang.RDMA = notTried(e.whyNotRDMA(hang.TCP)); hang.RDMA.Reason == "" && e.RDMA != nil {
		_, hang.RDMA = e.lookUp(e.RDMA, "")
	}
}
