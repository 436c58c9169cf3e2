package tracing

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

var (
	overrunPattern = regexp.MustCompile(`(?m)^overrun: +(\d+)`)
	oldestPattern  = regexp.MustCompile(`(?m)^oldest event ts: +([\d.]+)`)
	nowPattern     = regexp.MustCompile(`(?m)^now ts: +([\d.]+)`)
	stampPattern   = regexp.MustCompile(` \[\d+\] .*? ?(\d+\.\d{6}): `)
)

// ReadRecent hands read the last lines in the ring buffer of the instance in dir, from at most that
// long ago. The instance records nothing meanwhile, and then starts afresh.
func ReadRecent(dir string, window time.Duration, read func(io.Reader) error) (err error) {
	if err := set(dir, "tracing_on", "0"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, set(dir, "trace", ""), set(dir, "tracing_on", "1")) }()
	from := wholeSince(dir, window)
	file, err := os.Open(filepath.Join(dir, "trace"))
	if err != nil {
		return err
	}
	defer file.Close()
	return read(&recentLines{lines: bufio.NewScanner(file), from: from})
}

// wholeSince returns the time, by the trace's clock, from which no CPU has overwritten an event.
// Before that, a call that began on an idle CPU and ended on a busy one would seem unanswered.
func wholeSince(dir string, window time.Duration) (from float64) {
	names, _ := filepath.Glob(filepath.Join(dir, "per_cpu", "cpu*", "stats"))
	for _, name := range names {
		stats, _ := os.ReadFile(name) // a CPU that is offline has none
		from = max(from, numberIn(stats, nowPattern)-window.Seconds())
		if numberIn(stats, overrunPattern) > 0 {
			from = max(from, numberIn(stats, oldestPattern))
		}
	}
	return from
}

// numberIn returns -1 if the text has no such number.
func numberIn(text []byte, pattern *regexp.Regexp) float64 {
	match := pattern.FindSubmatch(text)
	if match == nil {
		return -1
	}
	number, _ := strconv.ParseFloat(string(match[1]), 64)
	return number
}

// recentLines leaves out the kernel's comments, and the events before a time.
type recentLines struct {
	lines   *bufio.Scanner
	from    float64
	begun   bool
	pending bytes.Buffer
}

func (r *recentLines) Read(p []byte) (int, error) {
	for r.pending.Len() == 0 && r.lines.Scan() {
		line := r.lines.Bytes()
		if bytes.HasPrefix(line, []byte("#")) {
			continue
		}
		r.begun = r.begun || numberIn(line, stampPattern) >= r.from
		if r.begun {
			r.pending.Write(line)
			r.pending.WriteByte('\n')
		}
	}
	if r.pending.Len() == 0 && r.lines.Err() != nil {
		return 0, r.lines.Err()
	}
	return r.pending.Read(p)
}
