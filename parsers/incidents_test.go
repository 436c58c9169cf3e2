package parsers_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

const (
	linkDown = "mlx5_core 0000:3b:00.0 ens1f0: Link down"
	linkUp   = "mlx5_core 0000:3b:00.0 ens1f0: Link up"
	noHealth = "mlx5_core 0000:3b:00.0: poll_health:792:(pid 0): device's health compromised - reached miss count"
	noSymbol = "rpcrdma: Unknown symbol ib_create_cq (err -22)"
	booting  = "Linux version 6.1.0-18-amd64 (builder@example.org) #1 SMP"
	silent   = "nfs: server nfs1 not responding, still trying"
	answers  = "nfs: server nfs1 OK"
	newBoot  = "-- Boot 5d1f0c3a9b7e24685d1f0c3a9b7e2468 --\n"
)

// kernelLog takes pairs of a line's time and host, and its message.
func kernelLog(pairs ...string) string {
	var text strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&text, "%s kernel: %s\n", pairs[i], pairs[i+1])
	}
	return text.String()
}

func newestFirst(log string) string {
	lines := slices.Collect(strings.Lines(log))
	slices.Reverse(lines)
	return strings.Join(lines, "")
}

// story gives the verdict's status and each incident, with a star on the verdict's.
func story(r *diagnosis.Report) string {
	parts := []string{string(r.Verdict.Status)}
	for _, in := range r.Incidents {
		part := fmt.Sprint(in.Code, in.Hosts)
		if lasted, _ := in.End.Sub(in.Start); in.Over {
			part += " over " + lasted.String()
		}
		if in.Verdict {
			part += " *"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestIncidentsInEitherOrder(t *testing.T) {
	for name, c := range map[string]struct{ log, want string }{
		"a reboot ends a fault": {
			kernelLog("Jan  5 10:00:00 n1", noSymbol, "Jan  5 10:30:00 n1", booting),
			"warning; modules.mixed-stacks[n1] over 30m0s *",
		},
		"the journal's line is a reboot": {
			kernelLog("Jan  5 10:00:00 n1", noHealth) + newBoot + kernelLog("Jan  5 10:02:00 n1", silent),
			"fault; adapter.firmware-failure[n1] over 2m0s; nfs.not-responding[n1] *",
		},
		"uptime starts again": {
			kernelLog("Jan  5 10:00:00 n1", "[9000.000000] "+noHealth, "Jan  5 10:20:00 n1", "[  20.000000] "+linkUp),
			"warning; adapter.firmware-failure[n1] over 20m0s *",
		},
		"a reboot before the fault ends nothing": {
			kernelLog("Jan  5 09:00:00 n1", booting, "Jan  5 10:00:00 n1", noHealth),
			"fault; adapter.firmware-failure[n1] *",
		},
		"January and June": {
			kernelLog("Jan  5 10:00:00 n1", silent, "Jan  5 10:05:00 n1", answers, "Jun  5 10:00:00 n1", silent),
			"fault; nfs.not-responding[n1] over 5m0s; nfs.not-responding[n1] *",
		},
		"over New Year": {
			kernelLog("Oct  1 10:00:00 n1", linkUp, "Oct  5 10:00:00 n1", noHealth, "Dec 20 10:00:00 n1", linkUp,
				"Mar  1 10:00:00 n1", linkUp, "Mar  5 10:00:00 n1", silent),
			"fault; adapter.firmware-failure[n1]; nfs.not-responding[n1] *",
		},
		"a server's link explains its client": {
			kernelLog("Dec 25 02:13:00 nfs1", linkDown, "Dec 25 02:16:00 gpu1", silent,
				"Dec 25 02:41:00 nfs1", linkUp, "Dec 25 02:42:00 gpu1", answers),
			"warning; port.link-lost[nfs1 gpu1] over 29m0s *",
		},
		"another server's link does not": {
			kernelLog("Dec 25 02:00:00 nfs1", booting, "Dec 25 02:13:00 nfs2", linkDown, "Dec 25 02:16:00 gpu1", silent,
				"Dec 25 02:41:00 nfs2", linkUp),
			"fault; nfs.not-responding[gpu1] *",
		},
		"many clients outweigh one's card": {
			kernelLog("Mar  4 09:00:00 n7", noHealth, "Mar  4 09:01:00 n1", silent, "Mar  4 09:01:02 n2", silent,
				"Mar  4 09:01:03 n3", silent),
			"fault; adapter.firmware-failure[n7]; nfs.not-responding[n1 n2 n3] *",
		},
		"a link that came back within the second": {
			kernelLog("Mar  4 08:00:00 n1", linkUp, "Mar  4 09:00:00 n1", linkDown, "Mar  4 09:00:00 n1", linkUp),
			"ok",
		},
	} {
		for _, log := range []string{c.log, newestFirst(c.log)} {
			if got := story(analyze(t, log)); got != c.want {
				t.Errorf("%s:\n%sgot  %s\nwant %s", name, log, got, c.want)
			}
		}
	}
}

func TestABannerBelowAnotherPromptIsNoReboot(t *testing.T) {
	text := "$ dmesg | tail\n[ 900.000000] " + noHealth + "\n$ dmesg | head\n[   0.000000] " + booting + "\n"
	if got, want := story(analyze(t, text)), "fault; adapter.firmware-failure[] *"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatRecursIsSaidOnce(t *testing.T) {
	const nights = 100
	var nightly, boots string
	for i := range nights {
		at := time.Date(2026, 1, 1+i, 2, 9+i%3, 0, 0, time.UTC)
		nightly += kernelLog(at.Format(time.RFC3339)+" n1", silent, at.Add(time.Minute).Format(time.RFC3339)+" n1", answers)
	}
	for day := range 3 {
		boots += kernelLog(fmt.Sprintf("Mar  %d 1%[1]d:00:00 n1", day+1), booting, fmt.Sprintf("Mar  %d 1%[1]d:00:20 n1", day+1), noSymbol)
	}
	for log, want := range map[string]string{nightly: "every night near 02:10", boots: "at every boot"} {
		r := analyze(t, log)
		last := r.Incidents[len(r.Incidents)-1]
		troubles := slices.DeleteFunc(r.Findings, func(f diagnosis.Finding) bool { return f.Severity == diagnosis.Info })
		if last.Recurs != want || !last.Verdict || len(troubles) != 1 || len(r.Incidents) > nights/2 {
			t.Errorf("want %q, got %d findings and %d incidents, the last %+v", want, len(troubles), len(r.Incidents), last)
		}
	}
}

func TestABuriedFaultKeepsItsVerdict(t *testing.T) {
	kernelLine := regexp.MustCompile(`^(?:\[ *[\d.]+\]|\w{3} [ \d]\d [\d:]{8} n1 kernel:) (.*)`)
	buried := 0
	for _, s := range scenarios(t) {
		if !strings.HasPrefix(s.verdict, "fault") {
			continue
		}
		var messages []string
		for line := range strings.Lines(s.input) {
			if match := kernelLine.FindStringSubmatch(line); match != nil {
				messages = append(messages, match[1])
			}
		}
		// What rests on prompts, on other hosts, on pauses or on the kernel and adapter cannot be moved.
		plain := bury(messages, nil)
		if len(messages) != strings.Count(s.input, "\n") || verdictOf(analyze(t, plain)) != s.verdict {
			continue
		}
		buried++
		for seed := range uint64(4) {
			log := bury(messages, rand.New(rand.NewPCG(seed, uint64(buried))))
			if r := analyze(t, log); verdictOf(r) != s.verdict || r.Verdict.Host != "n1" {
				t.Errorf("%s, seed %d: got %s on %s, want %s:\n%s", s.name, seed, verdictOf(r), r.Verdict.Host, s.verdict, log)
			}
		}
	}
	if buried < 15 {
		t.Errorf("only %d faults were buried", buried)
	}
}

// bury logs the messages on n1. With chance, months of trouble on it and on other hosts come before them.
func bury(messages []string, chance *rand.Rand) string {
	var log strings.Builder
	at, layout := time.Date(2025, 11, 1, 0, 0, 0, 0, time.UTC), time.RFC3339
	write := func(host string, after time.Duration, message string) {
		at = at.Add(after)
		log.WriteString(kernelLog(at.Format(layout)+" "+host, message))
	}
	if chance != nil {
		layout = []string{time.RFC3339, time.Stamp}[chance.IntN(2)]
		troubles := []string{noHealth, noSymbol, linkDown, silent}
		for range 5 + chance.IntN(15) {
			host := fmt.Sprint("n", 1+chance.IntN(4))
			write(host, time.Duration(2+chance.IntN(200))*time.Hour, troubles[chance.IntN(len(troubles))])
			if chance.IntN(2) == 0 {
				write(host, 10*time.Minute, booting)
			}
		}
	}
	write("n1", 2*time.Hour, booting)
	write("n1", time.Second, "mlx5_core 0000:d8:00.1 ens9f1: Link up")
	if chance != nil {
		write("n1", 3*time.Hour, "mlx5_core 0000:d8:00.1 ens9f1: Link down")
		write("n1", 2*time.Second, "mlx5_core 0000:d8:00.1 ens9f1: Link up")
		write("n1", time.Hour, "DMAR: [DMA Read] Request device [00:02.0] fault addr 7f3a1000 [fault reason 06] PTE Read access is not set")
	}
	at = at.Add(48 * time.Hour)
	for _, message := range messages {
		write("n1", time.Second, message)
	}
	return log.String()
}
