package kmsg

import (
	"strings"
	"testing"
)

// The layout is that of sched_debug_header in kernel/sched/debug.c.
func TestSchedulerClock(t *testing.T) {
	const header = "Sched Debug Version: v0.11, 6.12.0 #1\n" +
		"ktime                                   : 46000000.000000\n" +
		"sched_clk                               : 10000100.000000\n" +
		"cpu_clk                                 : 10000500.000000\n"
	if seconds, found := schedulerClock(strings.NewReader(header)); !found || seconds != 10000.5 {
		t.Errorf("got %v, %v", seconds, found)
	}
	if _, found := schedulerClock(strings.NewReader("")); found {
		t.Error("an empty file has a clock")
	}
}
