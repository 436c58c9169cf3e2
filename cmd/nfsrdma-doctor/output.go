package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// output holds the flags of every command that ends in a report.
type output struct {
	format  formatFlag
	verbose bool
	tasks   bool
}

func addOutputFlags(cmd *cobra.Command) *output {
	o := &output{format: formatFlag{render.Formats()[0], render.Formats()}}
	cmd.Flags().VarP(&o.format, "output", "o", "format of the report: "+strings.Join(o.format.names(), ", "))
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "show every check and all the evidence")
	_ = cmd.RegisterFlagCompletionFunc("output", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return o.format.names(), cobra.ShellCompDirectiveNoFileComp
	})
	return o
}

// offer adds a format that only this command writes.
func (o *output) offer(cmd *cobra.Command, format render.Format) {
	o.format.offered = append(o.format.offered, format)
	cmd.Flag("output").Usage += ", " + format.Name
}

// conclude prints the report, and returns its verdict as the program's exit status.
func (o *output) conclude(cmd *cobra.Command, report *diagnosis.Report) error {
	if err := o.print(cmd, report); err != nil {
		return err
	}
	return exitStatus(report.Verdict.Status.ExitCode())
}

func (o *output) print(cmd *cobra.Command, report *diagnosis.Report) error {
	report.Version = version()
	if o.tasks {
		report.AddTimelines()
	}
	return o.format.Write(cmd.OutOrStdout(), report, o.options(cmd.OutOrStdout()))
}

// lines is where a command's running lines go. They must not spoil a report that a program is to read.
func (o *output) lines(cmd *cobra.Command) io.Writer {
	if o.format.Name == render.Formats()[0].Name {
		return cmd.OutOrStdout()
	}
	return cmd.ErrOrStderr()
}

func (o *output) options(to io.Writer) render.Options {
	options := render.Options{Verbose: o.verbose}
	if columns, isTerminal := terminalWidth(to); isTerminal {
		const widestReadable = 120
		options.Width = min(columns, widestReadable)
		options.Marks = localeIsUTF8()
		options.Colour = os.Getenv("NO_COLOR") == ""
	}
	return options
}

// terminalWidth reports false for a pipe, a file and a terminal that cannot move its cursor.
func terminalWidth(w io.Writer) (int, bool) {
	file, isFile := w.(interface{ Fd() uintptr })
	if !isFile || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return 0, false
	}
	if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
		return columns, true
	}
	return 80, true // a serial console does not say
}

func localeIsUTF8() bool {
	for _, name := range []string{"LC_ALL", "LC_CTYPE", "LANG"} {
		if locale := strings.ToLower(os.Getenv(name)); locale != "" {
			return strings.Contains(locale, "utf")
		}
	}
	return true
}

type formatFlag struct {
	render.Format
	offered []render.Format
}

func (f *formatFlag) String() string { return f.Name }

func (*formatFlag) Type() string { return "format" }

func (f *formatFlag) Set(name string) error {
	for _, format := range f.offered {
		if format.Name == name {
			f.Format = format
			return nil
		}
	}
	return fmt.Errorf("the formats are %s", diagnosis.List(f.names()))
}

func (f *formatFlag) names() []string {
	var names []string
	for _, format := range f.offered {
		names = append(names, format.Name)
	}
	return names
}
