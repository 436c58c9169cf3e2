package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// printError writes to standard error, which people paste along with a redacted report.
func printError(to io.Writer, err error) {
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintln(to, "nfsrdma-doctor:", render.Safe(redactMessage(line)))
	}
}

// privateArguments reports whether --redact was given, and returns the arguments after the command's
// name. It goes by the command line itself, since a mistake in one flag keeps the later ones from being parsed.
var privateArguments = sync.OnceValues(func() ([]string, bool) {
	isRedactFlag := func(a string) bool { return strings.HasPrefix(a, "--redact") && a != "--redact=false" }
	if !slices.ContainsFunc(os.Args[1:], isRedactFlag) {
		return nil, false
	}
	_, arguments, _ := newRootCommand().Find(os.Args[1:])
	return arguments, true
})

// redactMessage does nothing without --redact.
func redactMessage(message string) string {
	arguments, redacting := privateArguments()
	if !redacting {
		return message
	}
	redactor := redact.New("")
	redactor.LearnArguments(arguments)
	return redactor.Text(message)
}
