package redact

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// vocabularyText lists the words of this program's messages and patterns, and those of the kernel's files.
//
//go:generate go test -run TestVocabulary -update
//go:embed vocabulary.txt
var vocabularyText string

var vocabulary = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(vocabularyText) {
		words[word] = true
	}
	return words
})

const word = `[\pL\pM\pN]+(?:[-_]+[\pL\pM\pN]+)*`

var (
	wordPattern = lazy.Regexp(word)
	// numberPattern takes numbers with their units, short hexadecimal ones and the middle of a timestamp.
	numberPattern = lazy.Regexp(`^(?:0x[0-9a-f]{1,11}|\d+(?:[a-zµ]{1,3}|t\d+z?)?|\d[0-9a-f]{0,7}|[0-9a-f]{2}|v\d+)$`)
	// devicePattern takes the names that the kernel and udev give, but for those made of a MAC address.
	devicePattern = lazy.Regexp(
		`^(?:eth|em|en|ib|roce|iw|op|p|bond|team|vlan|br|virbr|docker|dummy|tun|tap|rxe|siw|re|irdma|qedr|qib|` +
			`mthca|ocrdma|efa|hns|ionic|uverbs|umad|issm|mlx|hfi|cxgb)(?:[abdfinopstuv]{0,2}\d+)+$|^(?:switch|xprt|clnt)-\d+(?:-rdma|-tcp)?$`)
)

// rule replaces the matches of a pattern, or declines one and leaves it to the later rules.
type rule struct {
	// needs is a character without which the pattern cannot match.
	needs   string
	pattern func() *regexp.Regexp
	replace func(r *Redactor, match string) (string, bool)
}

var (
	pathPattern = lazy.Regexp(`(?:^|[\s:="'(,<\[])/[^\s,:;"'()<>\[\]]*[^\s,:;"'()<>\[\].]`)
	// phrasePattern takes what is in quotes, or leads a list: there a switch's name may have any characters.
	phrasePattern = lazy.Regexp(`"[^"]+"|^[^,"]+`)
	// relativePattern takes words joined by slashes, and operandPattern the file in "cat: FILE: Input/output error".
	relativePattern = lazy.Regexp(
		`(?:^|[\s="'‘(])[^\s/,:;="'‘’()<>\[\]]+(?:/[^\s,:;="'‘’()<>\[\]]*[^\s,:;="'‘’()<>\[\].])+`)
	operandPattern = lazy.Regexp(`(?:: |['‘"])[^\s/:'‘"][^:'’"]*['’"]?: ` +
		`(?:Input/output error|Remote I/O|Stale |No space left|Disk quota|Read-only file|No such file|Permission denied)`)
	// groupedDigitsPattern takes an address with dashes or a person's number, and datePattern what only looks like one.
	groupedDigitsPattern = lazy.Regexp(`^\d+[-_]\d+[-_]\d+|^\d{5,}_\d`)
	datePattern          = lazy.Regexp(`^20\d\d-\d\d-\d\d(?:t\d\d)?$`)
	longNumberPattern    = lazy.Regexp(`(?:^|[/._-])\d{4,}(?:$|[/._-])`)
	colonsPattern        = lazy.Regexp(`(?i)(?:\b[0-9a-f]{1,4}:|::)[0-9a-f:]{1,80}(?:\.\d+){0,3}(?:/\d+)?`)
	ipv4Pattern          = lazy.Regexp(`\d{1,3}(?:\.\d{1,3}){3}(?:/\d+(?:\.\d+)*)?`)
	guidPattern          = lazy.Regexp(`\b(?:0x[0-9a-fA-F]{12,16}|[0-9a-fA-F]{16})\b`)
	namePattern          = lazy.Regexp(word + `(?:\.` + word + `)*`)
)

// Text redacts a line of any origin. A nil Redactor leaves it as it is.
func (r *Redactor) Text(s string) string {
	if r == nil {
		return s
	}
	prose := strings.ContainsAny(s, " :")
	rules := []rule{
		{"", phrasePattern, (*Redactor).spelledPhrase},
		{"/", pathPattern, (*Redactor).spelledPath},
		{": ", operandPattern, (*Redactor).spelledOperand},
		{"/", relativePattern, (*Redactor).spelledRelativePath},
		{":", colonsPattern, (*Redactor).spelledWithColons},
		{".", ipv4Pattern, (*Redactor).spelledIPv4},
		{"", guidPattern, (*Redactor).spelledGUID},
		{"", namePattern, func(r *Redactor, name string) (string, bool) { return r.name(name, prose), true }},
	}
	if len(r.phrases) == 0 {
		rules = rules[1:]
	}
	return r.apply(s, rules)
}

// apply never shows a rule what another has put in.
func (r *Redactor) apply(s string, rules []rule) string {
	switch {
	case s == "" || len(rules) == 0:
		return s
	case !strings.Contains(s, rules[0].needs):
		return r.apply(s, rules[1:])
	}
	var out strings.Builder
	done := 0
	for _, at := range rules[0].pattern().FindAllStringIndex(s, -1) {
		if replaced, ok := rules[0].replace(r, s[at[0]:at[1]]); ok {
			out.WriteString(r.apply(s[done:at[0]], rules[1:]) + replaced)
			done = at[1]
		}
	}
	return out.String() + r.apply(s[done:], rules[1:])
}

// name redacts words joined by dots. A server may be called "rdma": that word is replaced in prose,
// and not where it is a whole value, such as a mount's protocol.
func (r *Redactor) name(s string, prose bool) string {
	lower := strings.ToLower(s)
	mayBeName := s == lower || strings.ContainsAny(s, "0123456789")
	if r.hosts[lower] && (!r.known(lower) || prose && mayBeName) {
		return r.host(s)
	}
	if r.releases[s] {
		return r.release(s)
	}
	words := strings.Split(s, ".")
	if r.paths[s] && len(words) > 1 {
		return r.path(s)
	}
	for i, w := range words {
		switch lower := strings.ToLower(w); {
		case r.known(lower):
		case r.hosts[lower]:
			words[i] = r.host(w)
		default:
			words[i] = r.standIn("x-", w)
		}
	}
	return strings.Join(words, ".")
}

// known takes a word in lower case.
func (r *Redactor) known(w string) bool {
	if vocabulary()[w] || r.public[w] || numberPattern().MatchString(w) || devicePattern().MatchString(w) {
		return true
	}
	if groupedDigitsPattern().MatchString(w) && !datePattern().MatchString(w) {
		return false
	}
	parts := strings.FieldsFunc(w, func(c rune) bool { return c == '-' || c == '_' })
	// Hosts are called such things as node-17, whose parts are each harmless.
	numbered := strings.Contains(w, "-") && strings.ContainsAny(w, "0123456789") && w[0] > '9'
	return len(parts) > 1 && !numbered && !r.hosts[w] && !slices.ContainsFunc(parts, func(part string) bool {
		return !r.known(part)
	})
}
