package logs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// The kinds of stack trace, as a signature's Where sees them.
const (
	crash = "crash"
	hung  = "hung task"
	// untitled is a trace whose first lines were not pasted.
	untitled = "stack trace"
)

// traceStarts gives the kind of trace that each phrase announces.
var traceStarts = []struct{ phrase, kind string }{
	{"BUG: unable to handle", crash}, {"BUG: kernel NULL", crash}, {"Unable to handle kernel", crash},
	{"general protection fault", crash}, {"kernel BUG at", crash}, {"Oops: ", crash}, {"invalid opcode: ", crash},
	{"divide error: ", crash}, {"Kernel panic - ", crash}, {"BUG: KASAN", crash}, {"BUG: KFENCE", crash},
	{"BUG: Bad page", crash}, {"BUG: scheduling while", crash}, {"exception RIP: ", crash},
	{"BUG: spinlock", crash}, {"BUG: stack guard", crash}, {"Poison overwritten", crash}, {"Redzone overwritten", crash},
	{"kernel tried to execute", crash}, {"stack segment: ", crash}, {"Kernel BUG at", crash},
	{"soft lockup", "lockup"}, {"hard LOCKUP", "lockup"}, {"detected stall", "lockup"},
	{"blocked for more than", hung}, {" state:D ", hung},
	{"WARNING: CPU: ", "warning"}, {"WARNING: at ", "warning"}, {"BUG: sleeping function", "warning"}, {"UBSAN: ", "warning"},
	{"BUG: using smp", "warning"}, {"locking dependency detected", "warning"}, {"recursive locking detected", "warning"},
	{"inconsistent lock state", "warning"}, {"suspicious RCU usage", "warning"}, {"Badness at ", "warning"},
	{"page allocation failure", "failed allocation"},
	{"invoked oom-killer", "out of memory"}, // Its stack is that of a bystander, so no signature takes it.
	{"Call Trace", untitled}, {"Call trace", untitled}, {"RIP: 0010:", untitled}, {"IP: [<", untitled},
	{" [rpcrdma]", untitled}, {" [xprtrdma]", untitled}, {" [svcrdma]", untitled}, {"[<0>] ", untitled},
}

func traceKeywords() []string {
	var words []string
	for _, start := range traceStarts {
		words = append(words, start.phrase)
	}
	return words
}

const (
	mostFrames = 64
	// A trace ends after this many lines that are no frames. Registers and the list of modules come
	// before its body; little comes inside it.
	mostLinesBeforeBody = 60
	mostLinesInBody     = 12
)

// traceParser collects the frames of oopses, lockups, warnings and hung tasks.
type traceParser struct {
	*log
	kind   string
	at     facts.Moment
	header facts.Source
	// doubtful frames are those that the kernel marks with "?": leftovers on the stack.
	frames, doubtful []frame
	inBody           bool
	patience         int
}

type frame struct {
	function, module string
	source           facts.Source
}

var framePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\? +)?(?::(\w+):)?([A-Za-z_]\w*)(?:\.[\w.]+)?(?:\+0x[0-9a-f]+/0x[0-9a-f]+|\+\d+\]| at [0-9a-f]{16})(?: \[(\w+)[] ])?`)
})

// decodedFrame is a frame that went through the kernel's decode_stacktrace.sh. Its groups are those of framePattern.
var decodedFrame = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\? +)?()([A-Za-z_]\w*)(?:\.[\w.]+)? \(\S+\.[chS]:\d+.*\)(?: (\w+))?$`)
})

func (p *traceParser) Feed(l *parse.Line) bool {
	if l.Prompt || strings.Contains(l.Text, "---[ end ") {
		p.Finish()
		return false
	}
	if kind := traceKind(l.Text); kind != "" && !p.continuesWith(kind, l.Text) {
		p.Finish()
		p.kind, p.at, p.header, p.patience = kind, l.At(), l.Source(), mostLinesBeforeBody
	}
	if p.kind == "" {
		return false
	}
	p.inBody = p.inBody || strings.Contains(l.Text, "Call Trace") || strings.Contains(l.Text, "Call trace")
	if p.addFrame(l) && p.inBody {
		p.patience = mostLinesInBody
	}
	if p.patience--; p.patience == 0 || strings.Contains(l.Text, "</TASK>") {
		p.Finish()
	}
	return p.kind != ""
}

func traceKind(text string) string {
	if strings.Contains(text, "callback=") || strings.Contains(text, "action=") {
		return "" // A tracepoint prints a function as a stack trace does.
	}
	for _, start := range traceStarts {
		if strings.Contains(text, start.phrase) {
			return start.kind
		}
	}
	return ""
}

// continuesWith reports whether a line that could start a trace is a part of the open one: one
// crash prints "BUG:", "Oops:" and "Kernel panic".
func (p *traceParser) continuesWith(kind, text string) bool {
	if p.kind == "" || kind == untitled {
		return p.kind != ""
	}
	if kind == hung && p.kind == hung {
		return !p.inBody && len(p.frames) == 0
	}
	return !p.inBody && kind == crash && (p.kind == crash && !strings.Contains(text, "BUG: ") || strings.Contains(text, "panic"))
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
	// Only its header shows that a task is blocked. One that merely sleeps may well be idle.
	blocked := p.kind == hung
	if p.kind == untitled && len(p.frames) > 0 && isWaiting(p.frames[0].function) {
		p.kind = hung
	}
	inOtherModule := slices.ContainsFunc(p.frames, func(f frame) bool { return f.module != "" })
	placed := p.place(p.frames)
	if !placed && len(p.frames) < tooFew && !inOtherModule {
		placed = p.place(p.doubtful)
	}
	if !placed && blocked {
		p.noteUnplaced()
	}
	*p = traceParser{log: p.log}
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

// isWaiting recognises the top of a sleeping task's stack, as sysrq and /proc/PID/stack show it.
func isWaiting(function string) bool {
	return strings.Contains(function, "schedule") || strings.Contains(function, "wait") || strings.Contains(function, "ib_drain") ||
		function == "__switch_to"
}

func (p *traceParser) place(frames []frame) bool {
	if len(frames) == 0 {
		return false
	}
	var stack strings.Builder
	for _, f := range frames {
		stack.WriteString(f.function + " ")
		if f.module != "" {
			stack.WriteString("[" + f.module + "] ")
		}
	}
	s, fields := p.matcher.Trace(stack.String(), signature.Context{Kind: p.kind})
	if s == nil {
		return false
	}
	fields["kind"], fields["top"] = p.kind, frames[0].function
	sources := []facts.Source{p.header, frames[0].source}
	if i := slices.IndexFunc(frames, func(f frame) bool { return f.function == fields["function"] }); i >= 0 {
		sources = append(sources, frames[i].source)
	}
	p.add(s, fields, p.at, slices.Compact(sources)...)
	return true
}
