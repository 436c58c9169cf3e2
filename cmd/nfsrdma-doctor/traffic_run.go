package main

import (
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic"
)

func newTrafficRunCommand() *cobra.Command {
	options := traffic.RunOptions{Duration: traffic.DefaultDuration}
	var timeout time.Duration
	size, maxSize := units.Size(traffic.DefaultSize), units.Size(traffic.DefaultMaxSize)
	cmd := &cobra.Command{
		Use:   "run HOST[:PORT]",
		Short: "Test RDMA against a host that runs 'traffic serve'",
		Long: `Connects through RDMA CM as NFS does, so that the address selects the device, port and GID. Then it
verifies Send, Write and Read in both directions at rising sizes, and measures latency and bandwidth.
If RDMA CM fails it tries without, to tell a fault in connecting from a fault in the fabric.`,
		Example: `  nfsrdma-doctor traffic run 192.0.2.1
  nfsrdma-doctor traffic run 192.0.2.1 --connects 100
  nfsrdma-doctor traffic run 192.0.2.1 --expect site.yaml
  nfsrdma-doctor traffic run node7 --no-cm --device mlx5_1`,
		Args: arguments(1, 1),
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.NoCM, "no-cm", false,
		"set the queue pairs up by hand, which needs no IP address on the RDMA port")
	flags.IntVar(&options.Connects, "connects", traffic.DefaultConnects, "how many times to connect")
	flags.Var(&maxSize, "max-size", "the largest message to verify")
	flags.Var(&size, "size", "the size of message to measure with")
	flags.Var((*seconds)(&options.Duration), "duration", "how long each of the eight measurements lasts")
	flags.Var((*seconds)(&timeout), "timeout",
		"end with a report after this long (default: 30s, and more for --connects and --duration)")
	chosenPort := addPortFlags(cmd)
	out, evidence, siteFiles := addOutputFlags(cmd), addEvidenceFlags(cmd), addSiteFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.Want, err = chosenPort(); err != nil {
			return err
		}
		options.Host, options.Size, options.MaxSize = args[0], int(size), int(maxSize)
		if err := validateTrafficRun(options, timeout); err != nil {
			return usageError(cmd, err)
		}
		if timeout == 0 {
			timeout = trafficTimeout(options)
		}
		if _, err := evidence.loadSite(cmd.Context(), siteFiles); err != nil {
			return err
		}
		progress := newProgressLine(cmd)
		host, err := live.Traffic(cmd.Context(), options, timeout, progress.show)
		progress.clear()
		if err != nil {
			return err
		}
		return evidence.conclude(out, host)
	}
	return cmd
}

func validateTrafficRun(o traffic.RunOptions, timeout time.Duration) error {
	const mostConnects = 10_000
	host, _, noPort := net.SplitHostPort(o.Host)
	switch {
	case o.Host == "", noPort == nil && host == "":
		return errors.New("the host is missing")
	case min(o.Size, o.MaxSize) < 1 || max(o.Size, o.MaxSize) > traffic.SizeLimit:
		return fmt.Errorf("--size and --max-size must be between 1 byte and %s", units.Exact(traffic.SizeLimit))
	case o.Connects < 1 || o.Connects > mostConnects:
		return fmt.Errorf("--connects must be between 1 and %s", units.Count(mostConnects))
	case o.Duration <= 0 || o.Duration > traffic.DurationLimit:
		return fmt.Errorf("--duration must be more than 0 and at most %v", traffic.DurationLimit)
	case timeout < 0:
		return errors.New("--timeout cannot be negative")
	}
	return nil
}

// trafficTimeout adds time for what was asked beyond the defaults. Each of the eight measurements may need twice its
// duration.
func trafficTimeout(o traffic.RunOptions) time.Duration {
	return 30*time.Second + time.Duration(max(o.Connects-traffic.DefaultConnects, 0))*time.Second +
		2*8*max(o.Duration-traffic.DefaultDuration, 0)
}
