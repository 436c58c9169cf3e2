package kmsg

import (
	"bufio"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Now returns the time by which the kernel stamps its log, in seconds. That is the scheduler's clock,
// which NTP does not steer, so after a long uptime it can be hours away from CLOCK_MONOTONIC. Where the
// scheduler does not show it, the nearest clock stands in, and exact is false.
func Now() (seconds float64, exact bool) {
	for _, name := range []string{"/sys/kernel/debug/sched/debug", "/proc/sched_debug"} {
		file, err := os.Open(name)
		if err != nil {
			continue
		}
		seconds, exact = schedulerClock(file)
		file.Close()
		if exact {
			return seconds, true
		}
	}
	var raw unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC_RAW, &raw) // It fails only for an unknown clock.
	return float64(raw.Nano()) / 1e9, false
}

// schedulerClock reads only the file's header, so that the kernel does not go on to list every task.
func schedulerClock(file io.Reader) (seconds float64, found bool) {
	const headerSize = 400
	lines := bufio.NewScanner(io.LimitReader(file, headerSize))
	for lines.Scan() {
		name, value, _ := strings.Cut(lines.Text(), ":")
		if strings.TrimSpace(name) == "cpu_clk" {
			milliseconds, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
			return milliseconds / 1e3, err == nil
		}
	}
	return 0, false
}
