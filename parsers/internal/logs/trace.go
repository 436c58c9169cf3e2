package logs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

const (
	mostFrames = 64
	// A trace ends after this many lines that are no frames. Registers and the list of modules come
	// before its body; little comes inside it.
	mostLinesBeforeBody = 60
	mostLinesInBody     = 12
	// One report can have several stacks, as those of lockdep and KASAN do, up to this many lines apart.
	mostLinesBetweenStacks = 12
)

// traceParser collects the frames of oopses, lockups, warnings, leaks and hung tasks.
type traceParser struct {
	*log
	openTrace
	// lastKind is that of the trace before, whose last frame was in the line lastLine.
	lastKind string
	lastLine int
}

type openTrace struct {
	kind, fault string
	at          facts.Moment
	header      facts.Source
	// doubtful frames are those that the kernel marks with "?": leftovers on the stack.
	frames, doubtful []frame
	// ended says that the frames are complete. The lines after them may still tell the kind.
	inBody, ended bool
	// running says that a CPU's registers were shown, and sequel that the trace goes on with a warning.
	running, sequel bool
	patience        int
}

var framePattern = lazy.Regexp(
	`(\? +)?(?::(\w+):)?([A-Za-z_]\w*)(?:\.[\w.]+)?(?:\+0x[0-9a-f]+/0x[0-9a-f]+|\+\d+\]| at [0-9a-f]{16})(?: \[(\w+)[] ])?`)

// decodedFrame is a frame that went through the kernel's decode_stacktrace.sh. Its groups are those of framePattern.
var decodedFrame = lazy.Regexp(`(\? +)?()([A-Za-z_]\w*)(?:\.[\w.]+)? \(\S+\.[chS]:\d+.*\)(?: (\w+))?$`)

// bareFrame is a line that starts with a frame, as the first of a paste may.
var bareFrame = lazily(`^(?:\[<\w+>\] +)?(?:\? +)?[\w.]+\+0x[0-9a-f]+/0x[0-9a-f]+(?: \[|$)`)

func (p *traceParser) Feed(l *parse.Line) bool {
	if l.Prompt {
		p.Finish()
		p.lastKind = ""
		return false
	}
	kind := traceKind(l.Text)
	if p.ended && p.feedEnding(l, kind) {
		return p.kind != ""
	}
	followsTrace := p.lastKind != "" && l.Number-p.lastLine <= mostLinesBetweenStacks
	if kind == "" && p.kind == "" && !followsTrace && bareFrame().MatchString(l.Text) {
		kind = untitled
	}
	if kind != "" && !p.continuesWith(kind, l.Text) {
		p.Finish()
		p.openTrace = openTrace{
			kind: kind, at: l.At(), header: l.Source(), patience: mostLinesBeforeBody,
			sequel: followsTrace && p.lastKind == warning,
		}
	}
	if p.kind != "" {
		p.feedOpen(l)
	}
	return p.kind != ""
}

func (p *traceParser) feedOpen(l *parse.Line) {
	if !p.inBody && p.fault == "" {
		p.fault = faults.in(l.Wrapped)
	}
	if p.kind == untitled && p.inBody && crashEndings.in(l.Text) != "" {
		p.kind = crash
	}
	p.running = p.running || showsCPU(l.Text)
	p.inBody = p.inBody || strings.Contains(l.Text, "Call Trace") || strings.Contains(l.Text, "Call trace")
	if p.addFrame(l) {
		p.lastLine = l.Number
		p.patience = max(p.patience, mostLinesInBody)
		if p.inBody {
			p.patience = mostLinesInBody
		}
	}
	if strings.Contains(l.Text, "</TASK>") || strings.Contains(l.Text, "---[ end ") {
		p.ended, p.patience = true, mostLinesInBody
	}
	p.countLine()
}

// feedEnding takes a line after the frames, and reports whether it was no part of another trace.
func (p *traceParser) feedEnding(l *parse.Line, starts string) bool {
	// After a crash the kernel prints the registers again, or panics.
	repeatsTop := starts == untitled && showsCPU(l.Text) && len(p.frames) > 0 &&
		strings.Contains(l.Wrapped, ":"+p.frames[0].function+"+")
	if p.kind == untitled &&
		(repeatsTop || crashEndings.in(l.Text) != "" || strings.Contains(l.Text, "Fatal exception")) {
		p.kind = crash
	}
	if starts != "" {
		p.Finish()
		return repeatsTop
	}
	p.countLine()
	return true
}

func (p *traceParser) countLine() {
	p.patience--
	if p.patience == 0 {
		p.Finish()
	}
}

func showsCPU(text string) bool {
	return strings.Contains(text, "RIP: 0010:") || strings.Contains(text, "IP: [<") || strings.HasPrefix(text, "pc : ")
}

// continuesWith reports whether a line that could start a trace is a part of the open one: one
// crash prints "BUG:", "Oops:" and "Kernel panic".
func (p *traceParser) continuesWith(kind, text string) bool {
	if p.kind == "" || kind == untitled {
		return p.kind != ""
	}
	if kind == p.kind && kind != crash {
		return !p.inBody && len(p.frames) == 0
	}
	if p.kind == leak && kind == warning {
		return !p.inBody // A slab cache that is not empty ends in a warning.
	}
	return !p.inBody && kind == crash &&
		(p.kind == crash && !strings.Contains(text, "BUG: ") || strings.Contains(text, "panic"))
}

func (p *traceParser) addFrame(l *parse.Line) bool {
	var match []string
	if strings.Contains(l.Text, "+") || strings.Contains(l.Text, " at ") {
		match = framePattern().FindStringSubmatch(l.Text)
	} else if strings.Contains(l.Text, " (") {
		match = decodedFrame().FindStringSubmatch(l.Text)
	}
	// The crash utility writes "#3 [address] function at address".
	if match == nil || strings.Contains(match[0], " at ") && !strings.Contains(l.Text, "] "+match[0]) {
		return false
	}
	list := &p.frames
	if match[1] != "" {
		list = &p.doubtful
	}
	if len(*list) < mostFrames {
		*list = append(*list, frame{strings.Clone(match[3]), strings.Clone(match[2] + match[4]), l.Source()})
	}
	return true
}

// Finish ends the open trace, if there is one.
func (p *traceParser) Finish() {
	// Kernels without frame pointers doubt nearly every frame.
	const tooFew = 3
	if p.kind == "" {
		return
	}
	// Only its header shows that a task is blocked. One that merely sleeps may well be idle.
	blocked := p.kind == hung
	if p.kind == untitled {
		p.kind = kindByFrames(p.frames, p.doubtful, p.running)
	}
	if p.kind == untitled && p.sequel {
		p.kind = warning
	}
	inOtherModule := slices.ContainsFunc(p.frames, func(f frame) bool { return f.module != "" })
	placed := p.place(p.frames)
	if !placed && len(p.frames) < tooFew && !inOtherModule {
		placed = p.place(p.doubtful)
	}
	if !placed && blocked {
		p.noteUnplaced()
	}
	p.lastKind, p.openTrace = p.kind, openTrace{}
}

// noteUnplaced records a host's first hung task that no signature knows. It may wait for NFS all the
// same, behind a lock or a page that another task holds.
func (p *traceParser) noteUnplaced() {
	const what = "A hung task"
	if slices.ContainsFunc(p.host.Gaps, func(gap facts.Gap) bool { return gap.What == what }) {
		return
	}
	p.host.Gaps = append(p.host.Gaps, facts.Gap{
		Layer: "nfs", What: what, Asked: true,
		Reason: fmt.Sprintf("its trace at %s:%d does not show whether it waits for NFS or RDMA",
			p.header.Name, p.header.Line),
		Advice: "While it hangs, log all blocked tasks, and analyze that:  echo w > /proc/sysrq-trigger; dmesg",
	})
}

func (p *traceParser) place(frames []frame) bool {
	if len(frames) == 0 {
		return false
	}
	stack, told := traceFields(frames)
	told["kind"], told["fault"] = p.kind, p.fault
	s, fields := p.matcher.Trace(stack, told)
	if s == nil {
		return false
	}
	sources := []facts.Source{p.header, frames[0].source}
	if i := slices.IndexFunc(frames, func(f frame) bool { return f.function == fields["function"] }); i > 0 {
		sources = append(sources, frames[i].source)
		fields["callee"] = frames[i-1].function
	}
	if p.host.Role == "" {
		p.host.Role = facts.Role(told["side"])
	}
	p.add(s, fields, p.at, slices.Compact(sources)...)
	return true
}
