package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/analysis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func init() { commands = append(commands, newAnalyzeCommand) }

func newAnalyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze INPUT...",
		Short: "Diagnose from logs, traces and pasted output, offline",
		Long: `Analyze reads kernel logs, rpcdebug and tracepoint text, and the output of RDMA and NFS tools,
mixed and untidied, and names the layer at fault. It needs no root, no RDMA and no network.

An INPUT is a file, a folder, or - for standard input. It may be compressed. It may also be a bundle
from --save, a sos archive, or a copy of a host's /sys and /proc. Give both ends for one verdict.`,
		Example: `  dmesg | nfsrdma-doctor analyze -
  nfsrdma-doctor analyze client.txt server.txt /var/log/messages-*.gz
  nfsrdma-doctor analyze /var/log/messages --since yesterday
  nfsrdma-doctor analyze client.tar.gz server.tar.gz
  nfsrdma-doctor analyze sosreport-*.tar.xz --redact --save public.tar.gz`,
		Args: arguments(1, -1),
	}
	out, evidence, siteFiles := addOutputFlags(cmd), addEvidenceFlags(cmd), addSiteFlags(cmd)
	addBaselineFlags(cmd, out, siteFiles)
	evidence.offline = true
	cmd.Flags().BoolVar(&out.tasks, "tasks", false, "show the timeline of the calls in a trace")
	since := cmd.Flags().String("since", "",
		"judge from this `TIME` on: \"2026-03-04 02:10\", yesterday, or -2h before the log's end")
	until := cmd.Flags().String("until", "", "judge up to this `TIME`")
	boot := cmd.Flags().String("boot", "", "judge this `BOOT` only: 0 is the last, -1 the one before")
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		window, err := analysis.NewWindow(*since, *until, *boot)
		if err != nil {
			return err
		}
		site, err := evidence.loadSite(cmd.Context(), siteFiles)
		if err != nil {
			return err
		}
		// Loading the signatures makes a few megabytes, and would be collected five times.
		usual := debug.SetGCPercent(-1)
		offline := analysis.New(site, cmd.InOrStdin())
		debug.SetGCPercent(usual)
		defer offline.Close()
		offline.Window = window
		stop := newProgressLine(cmd).followReading(offline.Progress)
		hosts, err := interruptibly(cmd.Context(), func() ([]*facts.Host, error) {
			return offline.Read(cmd.Context(), inputs)
		})
		stop()
		if err != nil {
			return err
		}
		const cluster = 1000
		if len(hosts) > cluster {
			debug.SetGCPercent(25) // Its findings fill most of the heap, which Go would otherwise let double.
		}
		evidence.judge, evidence.redaction = offline.Judge, offline.Redaction()
		if cmd.Flags().Changed("save") { // A bundle that is being written must not be abandoned.
			return evidence.conclude(out, hosts...)
		}
		_, err = interruptibly(cmd.Context(), func() (struct{}, error) {
			return struct{}{}, evidence.conclude(out, hosts...)
		})
		return err
	}
	return cmd
}
