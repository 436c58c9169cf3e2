package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func init() { commands = append(commands, newPingCommand) }

// largestPing is the largest call of the kernel's NFS client.
const largestPing = 1 << 20

func newPingCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ping SERVER[:/EXPORT]",
		Short: "Call an NFS server over RDMA, with nothing installed there",
		Long: `Ping connects to the server's NFS/RDMA port several times, makes calls of rising size in both
directions and tries the export, with TCP beside it as a control. Then it times NULL calls, as
ping times echoes, and ends with a verdict. It mounts nothing and writes nothing.

If no connection comes about it reports at once; with --count it keeps calling.`,
		Example: `  nfsrdma-doctor ping nfs1
  nfsrdma-doctor ping nfs1:/export --nfs-version 3
  nfsrdma-doctor ping -c 0 -i 0.2 -s 64K 192.0.2.1`,
		Args: arguments(1, 1),
	}
	var (
		options = live.PingOptions{Interval: time.Second}
		size    units.Size
		quiet   bool
	)
	flags := cmd.Flags()
	flags.IntVarP(&options.Count, "count", "c", 3, "number of timed calls; 0 goes on until Ctrl-C")
	flags.VarP((*seconds)(&options.Interval), "interval", "i", "time between calls, such as 0.2 or 200ms")
	flags.VarP(&size, "size", "s", "pad each call to this size, up to 1M")
	flags.BoolVarP(&quiet, "quiet", "q", false, "print no line for each call")
	flags.IntVarP(&options.Port, "port", "p", live.DefaultPort, "the server's NFS/RDMA port")
	flags.StringVar(&options.Version, "nfs-version", "",
		"3, 4.0, 4.1 or 4.2 (default: the highest that reaches the export)")
	out, evidence := addOutputFlags(cmd), addEvidenceFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case options.Count < 0 || options.Interval < 0:
			return usageError(cmd, errors.New("--count and --interval cannot be negative"))
		case size > largestPing:
			return usageError(cmd, errors.New("--size is 1M at most"))
		case options.Port < 1 || options.Port > math.MaxUint16:
			return usageError(cmd, errors.New("--port runs from 1 to 65535"))
		case !slices.Contains([]string{"", "3", "4.0", "4.1", "4.2"}, options.Version):
			return usageError(cmd, errors.New("--nfs-version is 3, 4.0, 4.1 or 4.2"))
		}
		lines := pingLines{to: out.lines(cmd), quiet: quiet, evidence: evidence}
		options.Target, options.Size, options.Insist = args[0], int(size), flags.Changed("count")
		options.OnStart, options.OnReply = lines.start, lines.reply
		host, err := live.Ping(cmd.Context(), options)
		if err != nil {
			return err
		}
		lines.statistics(host.Targets[0].Probe)
		return evidence.conclude(out, host)
	}
	return cmd
}

// pingLines prints in the manner of ping.
type pingLines struct {
	to       io.Writer
	quiet    bool
	listener netip.AddrPort
	evidence *evidence
}

func (l *pingLines) start(target *facts.Target) {
	l.listener = netip.AddrPortFrom(target.Address, uint16(target.Port))
	fmt.Fprintln(l.to, l.evidence.line(fmt.Sprintf("PING %s (%s): NFS over RDMA", target.Server, l.listener),
		&facts.Host{Targets: []facts.Target{*target}}))
}

func (l *pingLines) reply(number int, call facts.Attempt) {
	if l.quiet {
		return
	}
	line := fmt.Sprintf("%d bytes to %s: seq=%d", call.Size, l.listener, number)
	if call.Arrived() {
		line += " time=" + milliseconds(call.Took) + " ms"
	}
	if call.Failure != nil {
		line += " " + call.Failure.Message
	}
	fmt.Fprintln(l.to, l.evidence.line(line))
}

func (l *pingLines) statistics(probe *facts.Probe) {
	if probe == nil {
		return
	}
	if p := probe.Pings; p != nil && p.Sent > 0 {
		lost := 100 * float64(p.Sent-p.Answered) / float64(p.Sent)
		fmt.Fprintf(l.to, "%d calls, %d answered, %.3g%% lost\n", p.Sent, p.Answered, lost)
		if p.Answered > 0 {
			fmt.Fprintf(l.to, "rtt min/avg/max/mdev = %s/%s/%s/%s ms\n", milliseconds(p.Min), milliseconds(p.Mean),
				milliseconds(p.Max), milliseconds(p.Deviation))
		}
	}
	fmt.Fprintln(l.to)
}

func milliseconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds()*1000, 'f', 3, 64) }
