package logs

import (
	"fmt"
	"slices"
	"strings"
)

// The kinds of stack trace, as a signature's Where sees them.
const (
	crash            = "crash"
	lockup           = "lockup"
	hung             = "hung task"
	warning          = "warning"
	leak             = "leak"
	failedAllocation = "failed allocation"
	// outOfMemory has the stack of a bystander, so no signature takes it.
	outOfMemory = "out of memory"
	// untitled is a trace whose first lines were not pasted, and that has no other mark of its kind.
	untitled = "stack trace"
)

// marks gives a meaning to each of several words. The first entry that fits wins.
type marks []struct {
	meaning string
	words   []string
}

// in returns the meaning of a phrase in the text, or "".
func (m marks) in(text string) string {
	for _, entry := range m {
		if slices.ContainsFunc(entry.words, func(phrase string) bool { return strings.Contains(text, phrase) }) {
			return entry.meaning
		}
	}
	return ""
}

// among returns the meaning of one of the frames' functions, or "".
func (m marks) among(frames []frame) string {
	for _, entry := range m {
		if slices.ContainsFunc(frames, func(f frame) bool { return slices.Contains(entry.words, f.function) }) {
			return entry.meaning
		}
	}
	return ""
}

// headers has the phrases that start a trace.
var headers = marks{
	{leak,
		[]string{"unreferenced object 0x", "hex dump (first ", "Objects remaining ", "Slab cache still has objects"}},
	{crash, []string{
		"BUG: unable to handle", "BUG: kernel NULL", "Unable to handle kernel", "general protection fault",
		"kernel BUG at", "Kernel BUG at", "Oops: ", "invalid opcode: ", "divide error: ", "Kernel panic - ", "BUG: KASAN",
		"BUG: KFENCE", "BUG: Bad page", "BUG: scheduling while", "exception RIP: ", "BUG: spinlock", "BUG: stack guard",
		"Poison overwritten", "Redzone overwritten", "kernel tried to execute", "stack segment: ", "#PF: supervisor",
	}},
	{lockup, []string{"soft lockup", "hard LOCKUP", "detected stall"}},
	{hung, []string{"blocked for more than", " state:D "}},
	{warning, []string{
		"WARNING: CPU: ", "WARNING: at ", "BUG: sleeping function", "UBSAN: ", "BUG: using smp", "Badness at ",
		"locking dependency detected", "recursive locking detected", "inconsistent lock state", "suspicious RCU usage",
		"refcount_t: ", "detected field-spanning write",
	}},
	{failedAllocation, []string{"page allocation failure"}},
	{outOfMemory, []string{"invoked oom-killer"}},
	{untitled, []string{
		"Call Trace", "Call trace", "RIP: 0010:", "IP: [<", " [rpcrdma]", " [xprtrdma]", " [svcrdma]", "[<0>] ",
	}},
}

// crashEndings has what the kernel prints after the frames of a crash, and never after those of a warning.
var crashEndings = marks{
	{crash, []string{"RIP  [<", " RSP <", " RSP: ffff", "Fixing recursive fault", "] exited with ", "Kernel Offset: "}},
}

// reporters has the functions that print each kind of trace. Newer kernels list them with a "?".
var reporters = marks{
	{crash,
		[]string{"__die", "__die_body", "die", "die_addr", "oops_end", "page_fault_oops", "no_context", "crash_kexec"}},
	{warning, []string{"__warn", "warn_slowpath_common", "warn_slowpath_fmt", "warn_slowpath_null"}},
	{lockup, []string{"watchdog_timer_fn", "watchdog_overflow_callback", "rcu_dump_cpu_stacks"}},
}

// sureReporters also run when nothing is wrong, or long before, so they count only without a "?".
var sureReporters = marks{
	{crash, []string{"panic", "kasan_report"}},
	{outOfMemory, []string{"out_of_memory"}},
	{failedAllocation, []string{"warn_alloc", "warn_alloc_failed"}},
	{warning, []string{"check_noncircular", "print_circular_bug", "lockdep_rcu_suspicious", "ubsan_epilogue"}},
	{leak, []string{"kmemleak_alloc"}},
}

// faults says what the kernel met, by a trace's first lines.
var faults = marks{
	{"null pointer", []string{"NULL pointer", "null-ptr-deref"}},
	{"use after free", []string{"use-after-free", "Poison overwritten", "6b6b6b6b6b6b"}},
	{"field-spanning write", []string{"field-spanning write"}},
	{"bad address", []string{"paging request", "handle page fault", "general protection fault"}},
}

func traceKeywords() []string {
	var words []string
	for _, entry := range headers {
		words = append(words, entry.words...)
	}
	// A frame ends in its function's size, which has two digits or more. A keyword of four bytes would slow the scan.
	for size := 0x10; size <= 0xff; size++ {
		words = append(words, fmt.Sprintf("/%#x", size))
	}
	return words
}

// traceKind returns the kind of trace that a line starts, or "".
func traceKind(text string) string {
	if strings.Contains(text, "callback=") || strings.Contains(text, "action=") {
		return "" // A tracepoint prints a function as a stack trace does.
	}
	return headers.in(text)
}

// kindByFrames tells the kind of a trace that lacks its first lines. running says that it shows the
// registers of a CPU, which those of a sleeping task and of a leak do not.
func kindByFrames(frames, doubtful []frame, running bool) string {
	if kind := sureReporters.among(frames); kind != "" {
		return kind
	}
	if kind := reporters.among(slices.Concat(frames, doubtful)); kind != "" {
		return kind
	}
	switch {
	case running || len(frames) == 0:
		return untitled
	case isWaiting(frames[0].function):
		return hung
	case isAllocator(frames[0].function):
		return leak
	case slices.ContainsFunc(frames, isSleepCheck):
		return warning
	}
	return untitled
}

// isWaiting recognises the top of a sleeping task's stack, as sysrq and /proc/PID/stack show it.
func isWaiting(function string) bool {
	return strings.Contains(function, "schedule") || strings.Contains(function, "wait") ||
		strings.Contains(function, "ib_drain") || function == "__switch_to"
}

// isAllocator recognises the top of the stack that kmemleak keeps of each object.
func isAllocator(function string) bool {
	function = strings.TrimLeft(function, "_")
	return strings.HasPrefix(function, "kmalloc") || strings.HasPrefix(function, "kmem_cache_alloc")
}

func isSleepCheck(f frame) bool {
	return strings.HasSuffix(f.function, "_might_sleep") || f.function == "__might_resched"
}
