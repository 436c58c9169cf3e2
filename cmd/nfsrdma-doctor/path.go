package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func init() { commands = append(commands, newPathCommand) }

func newPathCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "path [PATH | SERVER | --lid LID]",
		Short: "Follow the way to a server through the switches, and name the bad hop",
		Long: `Path draws the way to a mount's server, hop by hop, and marks the link or the hop that is at fault.
With no argument it takes the server of every NFS/RDMA mount.

On InfiniBand it asks each switch on the way, there and back, for its route, its ports' rates and
their error counters. That takes root. On Ethernet it probes the routers on the way.

It only reads: it changes no setting and resets no counter, here or on a switch.`,
		Example: `  nfsrdma-doctor path /mnt/ib
  nfsrdma-doctor path 192.0.2.1
  nfsrdma-doctor path --lid 21 --device mlx5_1`,
		Args: arguments(0, 1),
	}
	out, evidence := addOutputFlags(cmd), addEvidenceFlags(cmd)
	options := live.Options{Timeout: 30 * time.Second, Started: started}
	var (
		lid, port int
		device    string
	)
	flags := cmd.Flags()
	flags.Var((*seconds)(&options.Timeout), "timeout", "give the report after this long at the latest")
	flags.BoolVar(&options.WaitForLLDP, "wait-for-lldp", false,
		"on Ethernet, listen for up to 32 s more for the switch to name its port (root)")
	flags.Func("lid", "follow the way to the InfiniBand port with this `LID`, in place of a server", func(text string) (err error) {
		lid, err = parseLID(text)
		return err
	})
	flags.StringVar(&device, "device", "",
		"with --lid, start from the adapter with this `name` (default: the first active one)")
	flags.IntVar(&port, "ib-port", 0, "with --lid, start from the adapter's port with this `number`")

	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		ctx, cancel := context.WithDeadline(cmd.Context(), started.Add(options.Timeout/5))
		defer cancel()
		return evidence.prepare(ctx)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		options.Target = strings.Join(args, "")
		switch {
		case options.Timeout < live.LeastTimeout:
			return fmt.Errorf("--timeout must be at least %s", live.LeastTimeout)
		case len(args) == 1 && lid != 0:
			return errors.New("give a path, a server or --lid, and only one of them")
		case len(args) == 1 && options.Target == "":
			return errors.New("the path is empty; to take every mount, give no argument")
		case lid == 0 && (device != "" || port != 0):
			return errors.New("--device and --ib-port go with --lid; the route to a server decides its own")
		case port < 0 || port > 254:
			return fmt.Errorf("--ib-port %d is not a port", port)
		}
		if options.WaitForLLDP && !flags.Changed("timeout") {
			options.Timeout += live.LLDPInterval
		}
		progress := newProgressLine(cmd)
		options.OnStep = progress.show
		var host *facts.Host
		if lid != 0 {
			host, err = live.FollowLID(cmd.Context(), options, lid, device, port)
		} else {
			host, err = live.FollowPath(cmd.Context(), options)
		}
		progress.clear()
		if err != nil {
			return err
		}
		return evidence.conclude(out, host)
	}
	return cmd
}

// parseLID takes a LID in decimal as ibstat prints it, or in hexadecimal as sysfs does.
func parseLID(text string) (int, error) {
	const lastUnicast = 0xBFFF
	digits, isHexadecimal := strings.CutPrefix(strings.ToLower(strings.TrimSpace(text)), "0x")
	base := 10
	if isHexadecimal {
		base = 16
	}
	lid, err := strconv.ParseUint(digits, base, 16)
	if err != nil || lid == 0 || lid > lastUnicast {
		return 0, fmt.Errorf("a port's LID is a number from 1 to %d; ibstat on that host shows it", lastUnicast)
	}
	return int(lid), nil
}
