package stream

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/errnotext"
)

// standardWording rewrites a message into the form that the signatures know. Evidence quotes the line as it was.
func standardWording(message string) string {
	return escapeExport(errnotext.English(message))
}

// escapeExport writes the blanks in the export that mount.nfs complains of as mount tables do, so that it is one word.
func escapeExport(message string) string {
	if !strings.HasPrefix(message, "mount") {
		return message
	}
	before, rest, _ := strings.Cut(message, " mounting ")
	export, _, _ := strings.Cut(rest, " failed, reason")
	server, _, _ := strings.Cut(export, " ")
	if !strings.Contains(server, ":/") {
		return message
	}
	return before + " mounting " + strings.ReplaceAll(export, " ", `\040`) + rest[len(export):]
}
