package digest

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/text"
)

// MaxListSize is the largest file of checksums that is read. It lists about half a million files.
const MaxListSize = 64 << 20

// Entry is one line of a list.
type Entry struct {
	Digest
	// Name is empty for a digest that stands alone, or was taken of standard input.
	Name string
}

// Names returns what the file may be called. White space ends a line more often than a name.
func (e Entry) Names() []string {
	return slices.Compact([]string{e.Name, strings.TrimRightFunc(e.Name, unicode.IsSpace)})
}

// List is a file of checksums.
type List struct {
	Entries []Entry
	// Unread are the numbers of the lines that are neither an entry nor a comment.
	Unread []int
	// unknownTag is the first algorithm that a line names and this package lacks.
	unknownTag string
}

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\n")
	escapes  = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r")
	// taggedLine is "SHA256 (name) = digest" of --tag and BSD, or "SHA2-256(name)= digest" of openssl dgst.
	taggedLine = regexp.MustCompile(`^([\w/-]+) ?\((.*)\) ?= ?([[:xdigit:]]+)[\s\pZ]*$`)
)

// ParseList reads the output of md5sum, sha256sum, b2sum and their kin, with or without --tag, and of openssl dgst.
func ParseList(data []byte) (*List, error) {
	decoded, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	list := &List{}
	number, inSignature := 0, false
	for line := range strings.SplitSeq(lineEnds.Replace(string(decoded)), "\n") {
		number++
		// Lists that were joined with cat have a byte order mark at the start of each.
		line = strings.TrimLeftFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
		switch {
		case strings.HasPrefix(line, "-----"):
			inSignature = strings.HasPrefix(line, "-----BEGIN PGP SIGNATURE")
		case inSignature, line == "", line[0] == '#', strings.HasPrefix(line, "Hash: "):
		case !list.add(line):
			list.Unread = append(list.Unread, number)
		}
	}
	switch {
	case len(list.Entries) > 0:
		return list, nil
	case list.unknownTag != "":
		return nil, fmt.Errorf("its algorithm, %.20s, is not known here; use sha256sum", list.unknownTag)
	}
	return nil, errors.New("it holds no MD5, SHA or BLAKE digest")
}

// add reports whether the line is an entry.
func (l *List) add(line string) bool {
	line, escaped := strings.CutPrefix(line, `\`)
	sum, name := line, ""
	if i := strings.IndexAny(line, " \t"); i >= 0 {
		sum, name = line[:i], line[i+1:]
	}
	d, ok := Parse(sum)
	if ok && (strings.HasPrefix(name, " ") || strings.HasPrefix(name, "*")) {
		name = name[1:]
	}
	if !ok {
		parts := taggedLine.FindStringSubmatch(line)
		if parts == nil {
			// openssl before 3.0 names no algorithm for its standard input.
			sum, ok = strings.CutPrefix(line, "(stdin)= ")
			return ok && l.add(sum)
		}
		d, _ = Parse(parts[3])
		d, ok = d.tagged(parts[1])
		if !ok {
			l.unknownTag = cmp.Or(l.unknownTag, parts[1])
			return false
		}
		name = parts[2]
		if strings.Contains(line, "(stdin)=") {
			name = ""
		}
	}
	if escaped {
		name = escapes.Replace(name)
	}
	if bare := strings.TrimSpace(name); bare == "" || bare == "-" {
		name = ""
	}
	l.Entries = append(l.Entries, Entry{d, name})
	return true
}

// Find picks the digest of a file. Of the entries with the file's name, the one that shares most of its path wins.
func (l *List) Find(file string) (Digest, error) {
	var best []Digest
	bestScore := 0
	for _, entry := range l.Entries {
		score := 0
		for _, name := range entry.Names() {
			score = max(score, likeness(name, file))
		}
		switch {
		case score > bestScore:
			best, bestScore = []Digest{entry.Digest}, score
		case score == bestScore && score > 0:
			best = append(best, entry.Digest)
		}
	}
	contradicts := func(d Digest) bool {
		return d.Algorithms[0].Name == best[0].Algorithms[0].Name && d.Hex != best[0].Hex
	}
	switch {
	case len(best) == 0:
		return Digest{}, fmt.Errorf("it has no entry for %s; give the digest itself", path.Base(file))
	case slices.ContainsFunc(best, contradicts):
		return Digest{}, fmt.Errorf("it has several entries for %s; give the digest itself", path.Base(file))
	}
	return best[0], nil
}

// likeness is 0 for the name of another file, and grows with the trailing elements that both paths share.
// An entry that is wholly a tail of file beats one from another directory.
func likeness(name, file string) int {
	if name == "" {
		return 1
	}
	listed, actual := strings.Split(strings.TrimPrefix(path.Clean(name), "/"), "/"), strings.Split(file, "/")
	shared := 0
	for shared < min(len(listed), len(actual)) && listed[len(listed)-1-shared] == actual[len(actual)-1-shared] {
		shared++
	}
	if shared == len(listed) {
		return 2*shared + 1
	}
	return 2 * shared
}
