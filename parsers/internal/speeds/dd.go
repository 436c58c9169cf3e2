package speeds

import (
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

type ddParser struct {
	host *facts.Host
	// typed is what the last command asked for. pointless marks one whose speed is not that of a file.
	typed     facts.FileTransfer
	pointless bool
	// begun is a command that goes on in the next line.
	begun string
	// records is the count of whole blocks on the line before a result.
	records int64
	// progress is the latest line of status=progress, which stands for a run that shows no end.
	progress *facts.FileTransfer
}

var (
	ddCommand = lazy.Regexp(`\bdd +[a-z]+=`)
	// ddResult takes any language's words and punctuation, and a decimal comma.
	ddResult = lazy.Regexp(`^(\d+)(?: \S+ |[^\x00-\x7f]+ ?)(?:[(（][^)）]*[)）] ?)?\S+[,，、] ?` +
		`(\d+(?:[.,]\d+)?(?:e-\d+)?) (?:s|seconds|秒)[,，、] ?[\d.,]+ ?[kKMG]?B/`)
)

func (p *ddParser) Feed(l *parse.Line) bool {
	text := l.Text
	if p.begun != "" && (!l.Prompt || l.Command.Program == "") {
		text = p.begun + text
	}
	p.begun = ""
	if at := ddCommand().FindStringIndex(text); at != nil || l.Prompt {
		p.Finish()
		*p = ddParser{host: p.host}
		if at != nil {
			p.command(text[at[0]:])
		}
	} else if count, found := strings.CutSuffix(text, "+0 records out"); found {
		p.records, _ = strconv.ParseInt(count, 10, 64)
	} else if match := ddResult().FindStringSubmatch(text); match != nil && l.Program == "" && !p.pointless {
		p.result(match[1], match[2], l)
	}
	return p.begun != ""
}

func (p *ddParser) command(text string) {
	const longest = 4096
	if begun, goesOn := strings.CutSuffix(text, `\`); goesOn && len(text) < longest {
		p.begun = begun + " "
	}
	command, operands := parse.NewCommand(text, facts.Source{}), map[string]string{}
	for _, argument := range command.Args {
		name, value, _ := strings.Cut(parse.Unquote(argument), "=")
		operands[name] = value
	}
	t := &p.typed
	flags := operands["iflag"]
	if t.Path = operands["if"]; operands["of"] != "" && operands["of"] != "/dev/null" {
		t.Path, t.Write, flags = operands["of"], true, operands["oflag"]
		t.Sync = strings.Contains(flags, "sync")
	}
	t.Direct = strings.Contains(flags, "direct")
	t.BlockSize, _ = units.ParseSize(operands["bs"]) // Without it the count of records tells.
	feedsPipe := command.Piped && operands["of"] == ""
	p.pointless = strings.HasPrefix(t.Path, "/dev/") || strings.HasSuffix(operands["if"], "random") || feedsPipe
}

func (p *ddParser) result(bytes, seconds string, l *parse.Line) {
	t := p.typed
	t.Program, t.Streams, t.Source = "dd", 1, l.Source()
	t.Bytes, _ = strconv.ParseInt(bytes, 10, 64)
	took, _ := strconv.ParseFloat(strings.Replace(seconds, ",", ".", 1), 64)
	if t.Bytes == 0 || took == 0 {
		return
	}
	t.BytesPerSecond = float64(t.Bytes) / took
	if p.records > 0 {
		t.BlockSize = t.Bytes / p.records
	}
	// A line of progress counts whole seconds.
	if p.progress = &t; p.records > 0 || strings.ContainsAny(seconds, ".,") {
		p.Finish()
	}
}

func (p *ddParser) Finish() {
	if p.progress != nil {
		keep(p.host, *p.progress)
	}
	p.progress, p.records = nil, 0
}
