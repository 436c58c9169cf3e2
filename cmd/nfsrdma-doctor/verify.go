package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/live"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
)

func init() { commands = append(commands, newVerifyCommand) }

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify PATH",
		Short: "Read a large file back, and say where bytes were lost",
		Long: `Verify reads a file at rising sizes and then from end to end. If a read fails or brings wrong
bytes, it finds the exact range and fetches it with its own NFS client over TCP and over RDMA, which
tells the client, the transport and the server's storage apart.

Given a directory, it writes a scratch file there, reads it back and removes it. With --create it
writes a pattern file and keeps it; every byte of such a file can be checked later, from any host.
Given a directory and a file of checksums, it checks every file that is listed.

It works on any file system. It takes as long as the file needs; Ctrl-C gives the report so far.`,
		Example: `  nfsrdma-doctor verify /mnt/ib
  nfsrdma-doctor verify /mnt/ib/big --checksum /mnt/ib/big.sha256
  nfsrdma-doctor verify /mnt/ib/data --checksum /mnt/ib/data/SHA256SUMS
  nfsrdma-doctor verify --create /export/pattern --size 1GiB    (on the server)
  nfsrdma-doctor verify /mnt/ib/pattern                         (then on the client)`,
		Args: arguments(0, 1),
	}
	out, evidence, siteFiles := addOutputFlags(cmd), addEvidenceFlags(cmd), addSiteFlags(cmd)
	verify := nfsrdma.VerifyOptions{Whole: true, StepTimeout: 30 * time.Second}
	flags := cmd.Flags()
	flags.BoolVar(&verify.Create, "create", false, "write PATH as a new pattern file, read it back and keep it")
	flags.Var((*units.Size)(&verify.Size), "size",
		"size of the file to write, such as 64M (default 8MiB, or less where space is short)")
	flags.StringVar(&verify.File, "file", "", "read this existing `file`; the same as giving it as PATH")
	flags.StringVar(&verify.Checksum, "checksum", "",
		"compare the file with this `digest`, or with a file from sha256sum or its kin")
	flags.BoolVar(&verify.ReadOnly, "read-only", false, "write nothing: read a large file from the directory")
	flags.Var((*seconds)(&verify.StepTimeout), "step-timeout", "how long one call may take before it counts as hung")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path := verify.File
		if len(args) == 1 {
			path = args[0]
		} else if path == "" {
			return usageError(cmd, errors.New("name a file or a directory"))
		}
		if err := checkVerifyOptions(verify, path, flags.Changed("size")); err != nil {
			return err
		}
		if verify.Create {
			verify.File = path
		}
		site, err := evidence.loadSite(cmd.Context(), siteFiles)
		if err != nil {
			return err
		}
		progress, pace := newProgressLine(cmd), &pace{}
		host, err := live.Observe(cmd.Context(), live.Options{
			Target: path, Verify: verify, VerifyOnly: true, Rules: site.Rules, OnStep: progress.show,
			OnVerification: func(v *facts.Verification) { progress.show(pace.describe(v.Progress, time.Now())) },
		})
		progress.clear()
		if err != nil {
			return err
		}
		return evidence.conclude(out, host)
	}
	return cmd
}

func checkVerifyOptions(o nfsrdma.VerifyOptions, path string, sized bool) error {
	switch {
	case path == "":
		return errors.New("the path is empty")
	case sized && o.Size == 0:
		return errors.New("--size must be at least 1 byte")
	case o.StepTimeout < time.Second:
		return errors.New("--step-timeout must be at least 1s")
	case o.Create && (o.ReadOnly || o.File != "" || o.Checksum != ""):
		return errors.New("--create writes a new file, so it cannot go with --read-only, --file or --checksum")
	}
	return nil
}
