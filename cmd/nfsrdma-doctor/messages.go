package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/redact"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/render"
)

// printError writes to standard error, which people paste along with a redacted report.
func printError(to io.Writer, err error) {
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintln(to, "nfsrdma-doctor:", render.Safe(redactMessage(line)))
	}
}

// redactMessage does nothing without --redact. It goes by the command line itself, since a mistake
// in one flag keeps the later ones from being parsed.
func redactMessage(message string) string {
	arguments := os.Args[1:]
	asked := slices.ContainsFunc(arguments, func(a string) bool {
		return strings.HasPrefix(a, "--redact") && a != "--redact=false"
	})
	if !asked {
		return message
	}
	redactor := redact.New("")
	redactor.LearnArguments(arguments)
	return redactor.Text(message)
}
