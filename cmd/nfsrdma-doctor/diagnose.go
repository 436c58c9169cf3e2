package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
)

func init() { commands = append(commands, newDiagnoseCommand) }

func newDiagnoseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diagnose [PATH | SERVER:/EXPORT | SERVER]",
		Short: "Walk the stack under a mount, and name the layer at fault",
		Long: `Diagnose follows the path that a mount really uses, from the adapter to the file's bytes. It calls
the server with an NFS client of its own, then writes a small scratch file, reads it back and removes it.

Give any path on the mount, or SERVER:/EXPORT for an export that will not mount. That is tested with
the options of --options, fstab or an automounter's map, and of nfsmount.conf. A server alone has its
exports listed. With no argument it takes every NFS/RDMA mount, and the NFS server if this host is
one, and writes nothing.

It changes no setting, and ends by its deadline even on a mount that hangs.`,
		Example: `  nfsrdma-doctor diagnose /mnt/ib
  nfsrdma-doctor diagnose /mnt/ib --file /mnt/ib/big --checksum /mnt/ib/big.sha256
  nfsrdma-doctor diagnose --pid 4242 /data
  nfsrdma-doctor diagnose --client 192.0.2.7
  nfsrdma-doctor diagnose 192.0.2.1:/export --options rdma,vers=4.2
  nfsrdma-doctor diagnose --passive -o json`,
		Args: arguments(0, 1),
	}
	out, evidence, siteFiles := addOutputFlags(cmd), addEvidenceFlags(cmd), addSiteFlags(cmd)
	addBaselineFlags(cmd, out, siteFiles)
	options := live.Options{Timeout: 30 * time.Second, Started: started}
	flags := cmd.Flags()
	flags.Var((*seconds)(&options.Timeout), "timeout", "give the report after this long at the latest")
	flags.StringVar(&options.Verify.File, "file", "", "read this existing `file` on the mount")
	flags.StringVar(&options.Verify.Checksum, "checksum", "",
		"compare the file with this `digest`, or with a file from sha256sum or its kin")
	flags.BoolVar(&options.Verify.ReadOnly, "read-only", false, "write nothing: read a large existing file")
	flags.BoolVar(&options.Passive, "passive", false, "send and write nothing: judge only what this host shows")
	flags.BoolVar(&options.Fabric, "fabric", false,
		"also ask the switches and routers on the way to the server, as 'path' does")
	flags.StringVar(&options.Peer, "peer", "", "also test verbs traffic with this `host`, which runs 'traffic serve'")
	flags.BoolVar(&options.Trace, "trace", false,
		"trace the kernel's calls during the tests, in a tracefs instance of our own (root)")
	flags.BoolVar(&options.RPCDebug, "rpcdebug", false,
		"trace the kernel's calls with the global debug flags, which flood its log: for old kernels (root)")
	flags.StringVar(&options.MountOptions, "options", "",
		"test SERVER:/EXPORT with this `list` of mount options, as after mount's -o")
	flags.IntVar(&options.Port, "port", live.DefaultPort, "the server's NFS/RDMA port, for SERVER:/EXPORT")
	flags.IntVar(&options.PID, "pid", 0,
		"take PATH, or all NFS mounts, as the process with this `ID` sees them, such as a container's")
	flags.Func("client", "on a server: judge it for the client that has this `address`", func(text string) error {
		address, err := netip.ParseAddr(strings.Trim(text, "[] "))
		if err != nil || address.IsUnspecified() {
			return errors.New("give the IP address of the client's RDMA interface; its name often stands for another")
		}
		options.Client = address.Unmap()
		return nil
	})

	// The files that the flags name may hang too, and must leave the run its time.
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		ctx, cancel := context.WithDeadline(cmd.Context(), started.Add(options.Timeout/5))
		defer cancel()
		return evidence.prepare(ctx)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := takeTarget(&options, args); err != nil {
			return err
		}
		if !flags.Changed("port") {
			options.Port = 0
		}
		if err := checkDiagnoseOptions(options); err != nil {
			return err
		}
		loading, cancel := context.WithDeadline(cmd.Context(), started.Add(options.Timeout/2))
		defer cancel()
		site, err := evidence.loadSite(loading, siteFiles)
		if err != nil {
			return err
		}
		go func() {
			defer crash.Guard()
			site.Checks() // decodes the signatures now, and not after the deadline
		}()
		progress := newProgressLine(cmd)
		options.OnStep, options.Rules = progress.show, site.Rules
		host, err := live.Observe(cmd.Context(), options)
		progress.clear()
		if err != nil {
			return err
		}
		return evidence.conclude(out, host)
	}
	return cmd
}

// takeTarget takes the optional argument of a command that has --port.
func takeTarget(o *live.Options, args []string) error {
	o.Target = strings.Join(args, "")
	switch {
	case len(args) == 1 && o.Target == "":
		return errors.New("the path is empty; to take every mount, give no argument")
	case o.Port < 1 || o.Port > math.MaxUint16:
		return fmt.Errorf("--port %d is not a port", o.Port)
	}
	return nil
}

func checkDiagnoseOptions(o live.Options) error {
	switch {
	case o.Timeout < live.LeastTimeout:
		return fmt.Errorf("--timeout must be at least %s", live.LeastTimeout)
	case o.PID < 0, o.PID > 0 && o.Client.IsValid():
		return errors.New("--pid takes the ID of a process on this host, and cannot go with --client")
	case o.Client.IsValid() && (o.Target != "" || o.Verify.File != ""):
		return errors.New("--client judges this host as a server, so it takes no path, export or --file")
	case o.Passive && (o.Verify.File != "" || o.Verify.Checksum != "" || o.Peer != ""):
		return errors.New("--passive sends nothing, so it cannot go with --file, --checksum or --peer")
	case o.Fabric && (o.Passive || o.Client.IsValid()):
		return errors.New("--fabric sends queries along the way to a server, so it cannot go with --passive or --client")
	case o.Passive && (o.Trace || o.RPCDebug):
		return errors.New("--passive changes nothing, so it cannot go with --trace or --rpcdebug")
	case o.Verify.Checksum != "" && o.Verify.File == "" && o.Target == "":
		return errors.New("--checksum needs the file that it belongs to: give --file")
	}
	return live.CheckMountOptions(o.MountOptions, o.Port)
}
