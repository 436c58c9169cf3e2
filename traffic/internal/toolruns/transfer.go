package toolruns

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

var completionError = diagnosis.Check{
	Code: "traffic.completion-error", Layer: diagnosis.Traffic,
	Summary:     "A test's transfer completed with an error",
	Explanation: "The connection came up, and an adapter then refused a transfer. The status says which end refused it, and why.",
	Fix: []string{
		"Run the same version of the test with the same options at both ends, and read the other end's output.",
		"Look for IOMMU faults and adapter errors at both ends:  dmesg | grep -iE 'DMAR|AMD-Vi|iommu|mlx|cqe'",
	},
	CausedBy: []string{"adapter.*"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		if t.unacknowledged() || isFlush(t.cause) {
			return nil
		}
		f := titled("A transfer of %s failed with %s", t.name(), t.completionText())
		f.Explanation = sentences("The connection came up.", statusMeaning(t), t.contrast())
		return f
	}, facts.ToolCompletion),
}

func statusMeaning(t *trial) string {
	switch t.cause.Status {
	case statusLocalLength, statusRemoteInvalid:
		return "A message arrived that was larger than the receiver's buffer or its MTU, or of a kind that it does not allow: " +
			"the ends differ in message size, MTU or the number of outstanding reads."
	case statusRemoteAccess:
		return "The peer refused access to its memory: the key, the length or the permission does not fit what it registered, " +
			"as when the client's message size is larger than the server's, or the server has already freed its buffer."
	case statusLocalProtection, statusRemoteOperation:
		meaning := "An adapter, the peer's for a remote error, could not reach registered memory: a bad key or length, or DMA that the IOMMU blocked (try iommu=pt)."
		if t.usesGPU() {
			meaning += " With GPU memory, PCIe ACS on a bridge between the GPU and the adapter does the same."
		}
		return meaning
	case statusRNRExceeded:
		return "The peer was reached but had no receive buffer posted: it was too slow, has a smaller receive depth, or had finished its own count of messages."
	}
	if cause := codes.Completion(t.cause.Status).Cause; cause != "" {
		return "The usual cause of this status: " + cause + "."
	}
	return ""
}

var flushed = diagnosis.Check{
	Code: "traffic.flushed", Layer: diagnosis.Traffic,
	Summary: "A test's pending requests were flushed",
	Explanation: "Status 5 is a consequence, never a cause: the connection had already failed or been closed, and the requests that were still posted were handed back. " +
		"The first error is earlier, or at the other end.",
	Fix:     []string{"Read the other end's output, and the kernel's log at both ends:  dmesg | tail"},
	Symptom: true, Confidence: diagnosis.Possible,
	CausedBy: []string{"adapter.*", "port.*", "network.*", "traffic.*", "rpc.tool-rejected", "tool.ends-differ", "tool.crashed"},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
		i := slices.IndexFunc(t.Errors, func(e facts.ToolError) bool { return isFlush(&e) })
		if i < 0 || t.cause == nil || t.passed() {
			return nil
		}
		f := titled("%s had requests flushed: status %s", t.name(), codes.Completion(statusFlushed))
		f.Evidence = []facts.Source{t.Errors[i].Source}
		return f
	}),
}

var postFailed = diagnosis.Check{
	Code: "traffic.post-failed", Layer: diagnosis.Traffic,
	Summary: "A test cannot post a request or poll its completions",
	Explanation: "The local provider refused the call. The queue is full or has overflowed, the queue pair is already in error, " +
		"or the device does not support that operation, inline size or message size.",
	Fix: []string{
		"Try the test with its default options, or with a smaller depth and no inline data (perftest: -t 16 -I 0).",
		"Look for a queue overrun or an adapter error:  dmesg | tail",
	},
	Confidence: diagnosis.Possible,
	CausedBy:   []string{"adapter.firmware-failure", "verbs.no-provider"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		return titled("%s failed to post or poll%s%s", t.name(), t.onDevice(), t.errnoText())
	}, facts.ToolPost),
}

var wrongData = diagnosis.Check{
	Code: "traffic.wrong-data", Layer: diagnosis.Traffic,
	Summary:     "A test received other bytes than were sent",
	Explanation: "The transfers completed, but the content differs. Packets carry a checksum, so the corruption is in a host: its driver, firmware, DMA mapping or memory.",
	Fix: []string{
		"Do not trust NFS over this adapter until it is explained. Repeat with the same size at both ends, then against a third host:  rping -c -V -C 1000 -a SERVER",
		"Update the driver and the firmware, and look for PCIe, IOMMU and memory errors:  dmesg",
	},
	CausedBy: []string{"adapter.*"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		return titled("%s received wrong data from %s", t.name(), t.peer())
	}, facts.ToolWrongData),
}

var slow = diagnosis.Check{
	Code: "traffic.slow-result", Layer: diagnosis.Traffic,
	Summary: "A bandwidth test reached a small part of its port's rate",
	Explanation: "Large messages normally fill most of a link. The limit is then a narrow or slow PCIe slot, a slower link or port on the way, " +
		"retransmission after packet loss, or memory on another NUMA node.",
	Fix: []string{
		"Compare LnkSta with LnkCap at both ends:  lspci -vv",
		"Check the rate of the peer's port, and watch for retransmissions during a run:  rdma statistic",
	},
	Severity: diagnosis.Warning, Confidence: diagnosis.Possible,
	CausedBy: []string{"adapter.pcie-link", "port.degraded", "port.errors", "port.fabric-link"},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
		// One queue pair may well reach only half of a fast port, and a software device has no real rate.
		const fairShare, largeMessage = 0.25, 32 << 10
		port, device := t.port(), t.setting(facts.OptionDevice)
		if !t.passed() || t.Family != facts.Perftest || t.Result.Bytes < largeMessage || t.Result.BitsPerSecond == 0 ||
			port == nil || port.State != facts.PortActive || strings.Contains(device, "rxe") || strings.Contains(device, "siw") ||
			t.rateEachWay() >= fairShare*port.Rate*1e9 {
			return nil
		}
		f := titled("%s reached %s on a port of %g Gb/s", t.name(), units.BitRate(t.rateEachWay()), port.Rate)
		f.Evidence = []facts.Source{t.Result.Source, port.Source}
		return f
	}),
}

var passed = diagnosis.Check{
	Code: "traffic.tool-passed", Layer: diagnosis.Traffic, Severity: diagnosis.Info,
	Summary: "A test program moved data over RDMA",
	Explanation: "A result shows that RDMA works between the two ports that the test used. " +
		"Only rping and perftest's -R also prove the connection manager, which NFS needs.",
	Run: func(p *diagnosis.Pass) {
		for _, t := range trialsOf(p) {
			switch {
			case t.Family == facts.FabricQuery:
			case t.passed():
				p.Vouch("%s", resultText(t))
			case t.cause == nil && t.Disconnected != nil:
				p.Vouch("%s connected and disconnected without an error", t.name())
			}
		}
	},
}

func (t *trial) bidirectional() bool { return t.setting(facts.OptionBidirectional) == "ON" }

// rateEachWay is what compares with a port's rate: a bidirectional test prints the sum of both directions.
func (t *trial) rateEachWay() float64 {
	if t.bidirectional() {
		return t.Result.BitsPerSecond / 2
	}
	return t.Result.BitsPerSecond
}

func resultText(t *trial) string {
	switch r := t.Result; {
	case t.complaint(facts.ToolCPUFrequency) != nil:
		return t.name() + " moved data, at a rate that it could not time reliably"
	case r.BitsPerSecond > 0 && t.bidirectional():
		return fmt.Sprintf("%s moved %s each way", t.name(), units.BitRate(t.rateEachWay()))
	case r.BitsPerSecond > 0:
		return fmt.Sprintf("%s moved %s", t.name(), units.BitRate(r.BitsPerSecond))
	case r.Latency > 0:
		return fmt.Sprintf("%s measured %s", t.name(), units.Duration(r.Latency))
	}
	return t.name() + " moved data"
}
