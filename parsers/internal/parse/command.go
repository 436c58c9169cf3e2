package parse

import (
	"path"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// Command is what was typed at a prompt.
type Command struct {
	// Text is the whole command line.
	Text string
	// Program is the base name of the first program, without sudo and the like, and Args are its
	// arguments up to a pipe or a redirection.
	Program string
	Args    []string
	// Piped says that the output went through another program, such as grep, and may be partial.
	Piped  bool
	Source facts.Source
}

var wrappers = []string{"sudo", "time", "env", "nohup", "timeout", "taskset", "numactl", "watch", "strace"}

// placeholder matches a word that the writer hid, such as <server>, which is no redirection.
var placeholder = lazy.Regexp(`<[\w.-]+>`)

// shellWord matches a word with its quotes. A quote that is never closed, as in prose, is an ordinary character.
var shellWord = lazy.Regexp(`(?:` + quoted + `|\S)+`)

const quoted = `"([^"]*)"|'([^']*)'|\\( )`

var quotedPart = lazy.Regexp(quoted)

// Unquote returns one of a command's Args as the program got it.
func Unquote(arg string) string { return quotedPart().ReplaceAllString(arg, "$1$2$3") }

// NewCommand splits a command line.
func NewCommand(text string, source facts.Source) *Command {
	c := &Command{Text: strings.Clone(text), Source: source}
	first := c.Text
	if strings.Contains(first, "<") {
		first = placeholder().ReplaceAllStringFunc(first, func(word string) string {
			return strings.ToUpper(strings.Trim(word, "<>"))
		})
	}
	if end := strings.IndexAny(first, "|;&>"); end >= 0 {
		c.Piped = first[end] == '|' || strings.Contains(first[end:], "| ")
		redirected := first[end] == '>'
		first = first[:end]
		if redirected {
			first = strings.TrimSuffix(first, " 2")
		}
	}
	words := shellWord().FindAllString(first, -1)
	for wrapped := false; len(words) > 0; words = words[1:] {
		word := words[0]
		switch {
		case slices.Contains(wrappers, word):
			wrapped = true
		case strings.Contains(word, "="), wrapped && strings.IndexByte("-0123456789", word[0]) >= 0:
		default:
			c.Program, c.Args = path.Base(word), words[1:]
			return c
		}
	}
	return c
}
