package nfs

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// row is a line of mount, findmnt, /proc/mounts, mountinfo or fstab.
type row struct {
	source, point string
	options       map[string]string
	mayBeFstab    bool
}

func readRow(l *parse.Line) (row, bool) {
	f := strings.Fields(strings.TrimLeft(l.Wrapped, "│├└─|`- "))
	at := slices.IndexFunc(f, nfstext.IsNFS)
	if at < 2 || at == len(f)-1 || l.Text == "" || l.Text[0] == '#' {
		return row{}, false
	}
	after := func(i int) map[string]string { return optionsAt(strings.Join(f[i+1:], " ")) }
	// A row has one type. If another comes before that of NFS, these are several rows and not one that was wrapped.
	on := slices.Index(f, "on")
	switch {
	case on > 0 && on < at-2 && slices.Index(f, "type") == at-1 && (on == 1 || strings.Contains(f[0], ":/")):
		return row{source: strings.Join(f[:on], " "), point: strings.Join(f[on+1:at-1], " "), options: after(at)}, true
	case at >= 7 && slices.Index(f, "-") == at-1 && at+2 < len(f):
		return row{source: f[at+1], point: f[4], options: nfstext.Options(f[at+2])}, true
	case at != 2:
		return row{}, false
	case f[0][0] == '/':
		return row{source: f[1], point: f[0], options: nfstext.Options(f[3])}, true
	}
	return row{source: f[0], point: f[1], options: after(at), mayBeFstab: true}, f[1][0] == '/'
}

// optionsAt reads the list of options at the start of text. A list that was wrapped goes on in the
// following words, for as long as those are pieces of a list too.
func optionsAt(text string) map[string]string {
	text, _, closed := strings.Cut(strings.TrimLeft(text, ":( \t"), ")")
	var list strings.Builder
	for word := range strings.FieldsSeq(text) {
		if list.Len() > 0 && !closed && !strings.ContainsAny(word, ",=") {
			break
		}
		list.WriteString(word)
	}
	return nfstext.Options(list.String())
}
