//go:build lab

// Command trafficaudit plays one end of a traffic test inside a lab guest, and then checks that its
// process holds no more descriptors, goroutines and RDMA resources than before. The product's own
// workers exit after a run, which would hide a leak.
//
//	trafficaudit OWN-ADDRESS serve
//	trafficaudit OWN-ADDRESS run OPTIONS-AS-JSON
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/checks"
)

func main() {
	own := netip.MustParseAddr(os.Args[1])
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)

	// The libraries and Go's poller keep what they open on first use.
	if warm := traffic.Loopback(ctx, traffic.LoopbackOptions{Address: own}); len(warm.Tests) == 0 || !warm.Tests[0].Climbed {
		fail("the loopback test failed: %+v", warm)
	}
	listener, err := verbs.Listen(netip.AddrPortFrom(own, 0))
	must(err)
	if held := census("cm_id"); held["cm_id"] != 1 {
		fail("the census misses a listener: %v", held)
	}
	must(listener.Close())
	before := census()

	status := 0
	if os.Args[2] == "serve" {
		must(traffic.Serve(ctx, traffic.ServeOptions{Log: say}))
	} else {
		status = run(ctx, os.Args[3])
	}

	time.Sleep(50 * time.Millisecond) // a goroutine is counted until it has quite returned
	for kind, after := range census("pd", "qp", "cq", "mr", "cm_id") {
		if after > before[kind] {
			fail("leak of %s: %d before, %d after", kind, before[kind], after)
		}
	}
	stop()
	os.Exit(status)
}

func run(ctx context.Context, encoded string) int {
	options := traffic.RunOptions{Progress: func(line string, _ facts.Traffic) { say(line) }}
	must(json.Unmarshal([]byte(encoded), &options))
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	report := diagnosis.Judge(checks.All(), &facts.Host{Traffic: []facts.Traffic{traffic.Run(ctx, options)}})
	must(json.NewEncoder(os.Stdout).Encode(report))
	return report.Verdict.Status.ExitCode()
}

// census counts what this process holds, of these kinds of RDMA resource too.
func census(kinds ...string) map[string]int {
	held := map[string]int{"goroutines": runtime.NumGoroutine()}
	for _, kind := range kinds {
		listed, err := exec.Command("rdma", "resource", "show", kind).Output()
		must(err)
		held[kind] = bytes.Count(listed, []byte("comm trafficaudit"))
	}
	descriptors, err := os.ReadDir("/proc/self/fd")
	must(err)
	held["descriptors"] = len(descriptors)
	return held
}

func say(line string) { fmt.Fprintln(os.Stderr, line) }

func must(err error) {
	if err != nil {
		fail("%v", err)
	}
}

func fail(format string, args ...any) {
	say(fmt.Sprintf(format, args...))
	os.Exit(99)
}
