package stream

import (
	"slices"
	"strings"
	"unicode"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

const (
	mostQuotes = 5
	// These bound the time that the choice takes, whatever the size of the input.
	mostLinesSeen, mostLinesWeighed = 50_000, 1000
	longestSender                   = 80
)

// senders has parts of the names under which NFS, RDMA and the adapters' drivers write.
var senders = []string{
	"nfs", "NFS", "rdma", "RDMA", "rpc.", "RPC:", "sunrpc", "SUNRPC", "lockd", "mountd", "exportfs", "ganesha",
	"mlx4", "mlx5", "hfi1", "bnxt_re", "qedr", "cxgb4", "rxe", "siw", "ibv_", "ib_", "libibverbs",
	"infiniband", "InfiniBand", "ipoib", "IPoIB", "RoCE", "opensm", "nvidia-fs",
}

var (
	complaint = lazy.Regexp(
		`(?i)fail|err|unable|cannot|can't|could ?n|invalid|time.?out|timed|refus|denied|warn|\bnot?\b`)
	// maySpillSecret is generous: nobody knows what a line that was not understood holds.
	maySpillSecret = lazy.Regexp(`(?i)pass|pwd|secret|token|key|psk|cred|bearer|authoriz|cookie|://|[\w+/=]{32}`)
)

// quotes picks a few lines of NFS or RDMA, for a report that has nothing else to show.
type quotes struct {
	complaints, others []facts.Source
	// shapes has the lines that were met, without their numbers.
	shapes        map[string]bool
	seen, weighed int
}

func (q *quotes) offer(p *prefix.Parts, l *parse.Line) {
	if q.seen == mostLinesSeen || q.weighed == mostLinesWeighed || len(q.complaints) == mostQuotes {
		return
	}
	q.seen++
	if !isOurSender(p.Program) && !isOurSender(senderOf(p.Text)) {
		return
	}
	q.weighed++
	source := parse.Quote(l.Input, l.Number, p.Raw)
	shape := strings.Join(strings.FieldsFunc(parse.Quote("", 0, p.Text).Text, unicode.IsDigit), "")
	if q.shapes[shape] || maySpillSecret().MatchString(source.Text) {
		return
	}
	if q.shapes == nil {
		q.shapes = map[string]bool{}
	}
	q.shapes[shape] = true
	if complaint().MatchString(shape) {
		q.complaints = append(q.complaints, source)
	} else if len(q.others) < mostQuotes {
		q.others = append(q.others, source)
	}
}

// senderOf returns what stands before a message's first colon, or its first word if that is a function's
// name. A word further on does not count: prose, audit records and command lines mention NFS too.
func senderOf(text string) string {
	text = text[:min(len(text), longestSender)]
	if end := strings.Index(text, ": "); end >= 0 && !strings.Contains(text[:end], "=") {
		return text[:end+1]
	}
	if word, _, _ := strings.Cut(text, " "); strings.Contains(word, "_") && !strings.ContainsAny(word, "=+") {
		return word
	}
	return ""
}

// isOurSender wants a name at the start of a word, so that "zlib_inflate" is none.
func isOurSender(sender string) bool {
	return sender != "" && slices.ContainsFunc(senders, func(name string) bool {
		at := strings.Index(sender, name)
		return at == 0 || at > 0 && (name == "rdma" || !unicode.IsLetter(rune(sender[at-1])))
	})
}

// Quotes returns a few different lines that NFS or RDMA software wrote, complaints first. They come from the
// start of each input, and from the later lines that a parser was given.
func (s *Stream) Quotes() []facts.Source {
	all := slices.Concat(s.quotes.complaints, s.quotes.others)
	return all[:min(len(all), mostQuotes)]
}
