package main

import (
	"errors"
	"io"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/reference"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

func init() { commands = append(commands, newExplainCommand) }

var referenceFormats = map[string]func(io.Writer, reference.Book, render.Options) error{
	"text": render.ReferenceText, "markdown": render.ReferenceMarkdown, "json": render.ReferenceJSON,
}

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [CODE | LAYER | TABLE [NUMBER]]",
		Short: "Say what a finding's code or a status number means",
		Long: `Explain documents a finding by its code, and decodes the numbers in logs. With no argument it
lists every code and table.

The tables are wc (completion status), cm (connection event), reject (reject reason), errno,
nfs (NFS status), async (verbs event), health (mlx5 health syndrome) and vendor (vendor syndrome).
A NUMBER may be decimal, hexadecimal with 0x, or the constant's name.`,
		Example: `  nfsrdma-doctor explain rpc.no-listener
  nfsrdma-doctor explain wc 12
  nfsrdma-doctor explain reject 8
  nfsrdma-doctor explain errno -110`,
		DisableFlagParsing: true, // -110 is no flag
		ValidArgsFunction:  completeCodes,
	}
	siteFiles := addSiteFlags(cmd)
	format := cmd.Flags().StringP("output", "o", "text", "`format` of the answer: text, markdown or json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cmd.Flags().Parse(withoutSigns(args)); err != nil {
			return usageError(cmd, err)
		}
		if help, _ := cmd.Flags().GetBool("help"); help {
			return cmd.Help()
		}
		write := referenceFormats[*format]
		if write == nil {
			return errors.New("the formats of explain are text, markdown and json")
		}
		site, err := doctor.LoadSite(cmd.Context(), *siteFiles)
		if err != nil {
			return err
		}
		answer, err := lookUp(cmd, reference.New(site.Rules, site.Policy().Runbook))
		if err != nil {
			return err
		}
		return write(cmd.OutOrStdout(), answer, new(output).options(cmd.OutOrStdout()))
	}
	return cmd
}

func lookUp(cmd *cobra.Command, book reference.Book) (reference.Book, error) {
	switch words := cmd.Flags().Args(); len(words) {
	case 1:
		return book.Word(words[0])
	case 2:
		return book.Number(words[0], words[1])
	default:
		return book, arguments(0, 2)(cmd, words)
	}
}

// withoutSigns turns the kernel's -110 and -ETIMEDOUT into plain arguments.
func withoutSigns(args []string) []string {
	negative := regexp.MustCompile(`^-(\d\w*|E[A-Z0-9]+)$`)
	plain := make([]string, len(args))
	for i, arg := range args {
		plain[i] = negative.ReplaceAllString(arg, "$1")
	}
	return plain
}

func completeCodes(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var words []cobra.Completion
	if len(args) == 0 {
		book := reference.New(doctor.Site{}.Rules, nil)
		for _, f := range book.Findings {
			words = append(words, cobra.CompletionWithDesc(f.Code, f.Summary))
		}
		for _, table := range book.Numbers {
			words = append(words, cobra.CompletionWithDesc(table.Key, table.Title))
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}
