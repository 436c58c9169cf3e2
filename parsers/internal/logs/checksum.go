package logs

import (
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

var checksumPrograms = []string{"md5sum", "sha1sum", "sha256sum", "sha512sum", "b2sum"}

// mostFiles bounds the memory that a long list of checksums takes.
const mostFiles = 250_000

// checksums is shared by all hosts, since one file is summed on the client and on the server.
type checksums struct {
	// sums is keyed by the file's base name, and original gives the name of what a file is a copy of.
	sums     map[string]checksum
	original map[string]string
}

type checksum struct {
	value, path string
	source      facts.Source
	command     *parse.Command
}

// checksumParser notices when one file, or a file and its copy, have different checksums.
type checksumParser struct {
	*log
	*checksums
}

var (
	checksumLine = lazy.Regexp(`^([0-9a-f]{32,128}) +\*?(\S{2,}|\w)$`)
	copyCommand  = lazy.Regexp(`\bdd .*?if=(\S+) .*?of=([^\s;]+)|\b(?:cp|rsync) (?:-\S+ )*(\S+) ([^\s;]+)`)
)

func (p *checksumParser) Feed(l *parse.Line) bool {
	if l.Prompt {
		p.noteCommand(l.Command, l.Wrapped)
		return slices.ContainsFunc(checksumPrograms, func(program string) bool {
			return strings.Contains(l.Wrapped, program)
		})
	}
	if match := checksumLine().FindStringSubmatch(l.Text); match != nil {
		p.compare(checksum{strings.Clone(match[1]), strings.Clone(match[2]), l.Source(), l.Command})
	}
	return l.Program == ""
}

func (*checksumParser) Finish() {}

var readOnlyPrograms = []string{"ls", "cat", "stat", "cmp", "diff", "du", "cp", "rsync", "dd"}

// noteCommand learns of copies, and forgets the sum of any file that the command may have changed.
func (p *checksumParser) noteCommand(c *parse.Command, text string) {
	if p.sums == nil {
		p.sums, p.original = map[string]checksum{}, map[string]string{}
	}
	changed := text
	if match := copyCommand().FindStringSubmatch(text); match != nil {
		from, to := match[1]+match[3], path.Base(match[2]+match[4])
		partial := strings.Contains(text, "count=") || strings.Contains(text, "skip=") ||
			strings.Contains(text, "seek=")
		if changed = to; !partial && (path.Dir(from) != "/dev") {
			if p.hasRoom() {
				p.original[strings.Clone(to)] = strings.Clone(path.Base(from))
			}
			return
		}
	} else if slices.Contains(checksumPrograms, c.Program) || slices.Contains(readOnlyPrograms, c.Program) {
		_, changed, _ = strings.Cut(text, ">")
	}
	for word := range strings.FieldsSeq(strings.NewReplacer("=", " ", ">", " ").Replace(changed)) {
		delete(p.sums, path.Base(word))
		delete(p.original, path.Base(word))
	}
}

// hasRoom reports whether one more file can be remembered, and records it if not.
func (p *checksumParser) hasRoom() bool {
	if len(p.sums)+len(p.original) < mostFiles {
		return true
	}
	parse.NoteLimit(p.host, "checksums", mostFiles)
	return false
}

func (p *checksumParser) compare(sum checksum) {
	name := path.Base(sum.path)
	file, copied := p.original[name]
	if !copied {
		file = name
	}
	earlier, known := p.sums[file]
	// One command that lists a/Makefile, b/Makefile and more is summing a tree, not comparing.
	const pair = 2
	unrelated := known && !copied && earlier.command == sum.command && earlier.path != sum.path &&
		len(sum.command.Args) != pair
	switch {
	case !known || unrelated || len(earlier.value) != len(sum.value):
		if known || p.hasRoom() {
			p.sums[file] = sum
		}
	case earlier.value != sum.value:
		p.addText("two checksums differ for "+name, facts.Moment{}, earlier.source, sum.source)
	}
}
