package speeds

import (
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// fioParser reads the normal output of fio 2 and 3.
type fioParser struct {
	host *facts.Host
	// asked is what the command line, the job file and fio's heading say of the run.
	asked facts.FileTransfer
	// throttled marks a run that was told to be slow.
	throttled   bool
	depth, jobs int
	// results are those of the run so far, by whether they are of writing.
	results map[bool]*facts.FileTransfer
	// follow counts the lines after the heading in which the count of jobs may still come.
	follow int
}

var (
	fioOption  = lazy.Regexp(`(?:^|\s-|--)(filename|directory|direct|f?(?:data)?sync|rate|rate_iops|thinktime)[= ](\S+)`)
	fioHeading = lazy.Regexp(`\(g=\d+\): rw=(\w+), bs=(?:\(R\) )?([\d.]+\w*)`)
	fioEngine  = lazy.Regexp(`ioengine=(\w+), iodepth=(\d+)`)
	fioJobs    = lazy.Regexp(`^Starting (\d+) (?:process|thread)`)
	// fioResult matches a job's line, in lower case, and the summary of all jobs, in upper case.
	fioResult = lazy.Regexp(`^(read|write|READ|WRITE) ?: .*?\b(?:BW|bw|aggrb)=([\d.]+) ?([KMGT]?)i?B/s`)
	fioAmount = lazy.Regexp(`(?:io=|\)\()([\d.]+)([KMGT]?)i?B`)
)

func (p *fioParser) Feed(l *parse.Line) bool {
	if match := fioResult().FindStringSubmatch(l.Text); match != nil {
		p.result(match, l)
		return false
	}
	if p.results != nil { // Whatever else wakes the parser belongs to the next run.
		p.Finish()
	}
	if l.Prompt && l.Command.Program != "fio" && !strings.Contains(l.Text, "fio ") {
		p.asked, p.throttled = facts.FileTransfer{}, false
	}
	for _, option := range fioOption().FindAllStringSubmatch(l.Text, -1) {
		p.option(option[1], parse.Unquote(option[2]))
	}
	if match := fioHeading().FindStringSubmatch(l.Text); match != nil {
		p.asked.Random, p.follow = strings.HasPrefix(match[1], "rand"), 6
		p.asked.BlockSize, _ = units.ParseSize(match[2])
	}
	if match := fioEngine().FindStringSubmatch(l.Text); match != nil && !strings.Contains(match[1], "sync") {
		p.depth, _ = strconv.Atoi(match[2])
	}
	if match := fioJobs().FindStringSubmatch(l.Text); match != nil {
		p.jobs, _ = strconv.Atoi(match[1])
	}
	p.follow = max(p.follow-1, 0)
	return p.follow > 0
}

func (p *fioParser) option(name, value string) {
	switch set := value != "0"; name {
	case "filename", "directory":
		if strings.HasPrefix(value, "/") || p.asked.Path == "" {
			p.asked.Path = strings.Clone(value)
		}
	case "direct":
		p.asked.Direct = set
	case "rate", "rate_iops", "thinktime":
		p.throttled = set
	default:
		p.asked.Sync = p.asked.Sync || value == "1"
	}
}

func (p *fioParser) result(match []string, l *parse.Line) {
	if p.results == nil {
		p.results = map[bool]*facts.FileTransfer{}
	}
	write := strings.EqualFold(match[1], "write")
	if summary := match[1][0] < 'a'; summary || p.results[write] == nil {
		t := p.asked
		t.Program, t.Write, t.Sync, t.Source = "fio", write, t.Sync && write, l.Source()
		t.Streams = max(p.depth, 1) * max(p.jobs, 1)
		p.results[write] = &t
	}
	// fio counts in powers of 1,024, also where version 2 wrote KB.
	perSecond, _ := units.ParseSize(match[2] + match[3])
	p.results[write].BytesPerSecond += float64(perSecond)
	if amount := fioAmount().FindStringSubmatch(l.Text); amount != nil {
		bytes, _ := units.ParseSize(amount[1] + amount[2])
		p.results[write].Bytes += bytes
	}
}

func (p *fioParser) Finish() {
	for _, write := range []bool{false, true} {
		if t := p.results[write]; t != nil && t.BytesPerSecond > 0 && !p.throttled &&
			!strings.HasPrefix(t.Path, "/dev/") {
			keep(p.host, *t)
		}
	}
	*p = fioParser{host: p.host}
}
