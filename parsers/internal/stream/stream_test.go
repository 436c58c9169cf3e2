package stream_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/text"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parsetest"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/stream"
)

// recorder notes each line that it is fed, and follows from "block begins" to a blank line.
type recorder struct {
	host   *facts.Host
	inside bool
}

func (r *recorder) Feed(l *parse.Line) bool {
	r.inside = !l.Prompt && l.Text != "" && (r.inside || l.Text == "block begins")
	if l.Text != "" {
		r.host.Log.Events = append(r.host.Log.Events, facts.Event{Signature: fmt.Sprintf("%d %s|%s", l.Number, l.Command.Program, l.Text)})
	}
	return r.inside
}

func (*recorder) Finish() {}

var recording = parse.Format{
	Keywords: []string{"block begins", "rpcrdma"},
	Commands: []string{"ibstat"},
	New:      func(h *facts.Host) parse.Parser { return &recorder{host: h} },
}

func fed(t *testing.T, text string) []string {
	t.Helper()
	var lines []string
	for _, h := range parsetest.Hosts(t, text, recording) {
		for _, e := range h.Log.Events {
			lines = append(lines, fmt.Sprintf("%s/%s %s", h.Name, h.Role, e.Signature))
		}
	}
	return lines
}

func TestDispatch(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"keywords and blocks": {"noise\nrpcrdma: a\nblock begins\n  inside\n\noutside\n",
			[]string{"/ 2 |rpcrdma: a", "/ 3 |block begins", "/ 4 |inside"}},
		"prompts name hosts": {"[root@a1 ~]# sudo ibstat\nrpcrdma: a\nme@b2.example.org:~$ dmesg\nrpcrdma: b\n# ls\n",
			[]string{"a1/ 1 ibstat|sudo ibstat", "a1/ 2 ibstat|rpcrdma: a", "b2/ 3 dmesg|dmesg", "b2/ 4 dmesg|rpcrdma: b", "b2/ 5 ls|ls"}},
		"headings give roles": {"Server:\nrpcrdma: a\nOn the client I ran:\nroot@n2:~# dmesg\n",
			[]string{"server/server 2 |rpcrdma: a", "n2/client 4 dmesg|dmesg"}},
		"syslog hosts": {"Jan  2 03:04:05 a1 kernel: rpcrdma: a\nJan  2 03:04:05 b2 kernel: rpcrdma: b\n",
			[]string{"a1/ 1 |rpcrdma: a", "b2/ 2 |rpcrdma: b"}},
		"pdsh":                    {"n1: block begins\nn2: other\nn1:   inside\n", []string{"n1/ 1 |block begins", "n1/ 3 |inside"}},
		"a device is no host":     {"ib0: rpcrdma\n", []string{"/ 1 |ib0: rpcrdma"}},
		"a command and prose":     {"> ibstat -d\nibstat shows nothing\n", []string{"/ 1 ibstat|ibstat -d"}},
		"a comment is no command": {"# tracer: nop\n# Some words\n", nil},
		"double spacing": {"block begins\n\ninside\n\n\n\noutside\n\n[   12.345678] rpcrdma: a long line that a mailer has wrapped \n\nonce\n\nrpcrdma: b\n",
			[]string{"/ 1 |block begins", "/ 3 |inside", "/ 9 |rpcrdma: a long line that a mailer has wrapped once", "/ 13 |rpcrdma: b"}},
		"short paragraphs": {"Hi,\n\nI get\n\n[   12.345678] rpcrdma: a long line that is whole as it stands\n\nand it hangs\n",
			[]string{"/ 5 |rpcrdma: a long line that is whole as it stands"}},
		"markup after a log line": {"[   12.345678] rpcrdma: a long line that a mailer has wrapped\n<pre> once\n",
			[]string{"/ 1 |rpcrdma: a long line that a mailer has wrapped once"}},
		"a wrapped log line": {"> Feb 22 12:17:00 a1 kernel: [   12.345678] rpcrdma: connection to\n> 192.0.2.9:20049 closed\n",
			[]string{"a1/ 1 |rpcrdma: connection to 192.0.2.9:20049 closed"}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, fed(t, c.text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestLinesFarIntoALargeInput(t *testing.T) {
	const noise = 100_000
	filler := strings.Repeat("Jan  2 03:04:05 a1 cron[1]: nothing of interest\n", noise)
	got := fed(t, filler+"root@a1:~# dmesg\r\nblock\u00a0begins\ninside\n\n"+filler+"[1.5] rpc\x1b[0mrdma: cut")
	want := []string{"a1/ 100001 dmesg|dmesg", "a1/ 100002 dmesg|block begins", "a1/ 100003 dmesg|inside", "a1/ 200005 dmesg|rpcrdma: cut"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		text string
		want error
	}{
		{"\x7fELF\x02\x01\x01\x00\x00\x00\x03\x00>\x00\x01\x00", text.ErrBinary},
		{strings.Repeat("\x00", 1<<20), text.ErrBinary},
		{"a\x00 \x00l\x00i\x00n\x00e\x00\n\x00", text.ErrWide},
		{"a line\n" + strings.Repeat("a", 3*stream.MaxLine), stream.ErrLongLine},
		{strings.Repeat("a line\n", 200_000) + strings.Repeat("a", 3*stream.MaxLine), stream.ErrLongLine},
		{strings.Repeat(strings.Repeat("a", stream.MaxLine)+"\n", 5), nil},
		{"a crash leaves zeros\n" + strings.Repeat("\x00", 4000) + "in a log\n", nil},
	} {
		if err := stream.New([]parse.Format{recording}).Read("input", "", strings.NewReader(c.text)); !errors.Is(err, c.want) {
			t.Errorf("%.30q: got %v, want %v", c.text, err, c.want)
		}
	}
}

func TestTheEndOfAnInputConcernsOnlyItsOwnParsers(t *testing.T) {
	var ends []string
	ending := func(keyword string) parse.Format {
		return parse.Format{Keywords: []string{keyword}, New: func(h *facts.Host) parse.Parser {
			return onPrompt(func() { ends = append(ends, h.Name+" "+keyword) })
		}}
	}
	s := stream.New([]parse.Format{ending("rpcrdma"), ending("svcrdma")})
	for _, host := range []string{"a1", "b2", "a1"} {
		if err := s.Read("input", host, strings.NewReader("rpcrdma: a\n")); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff([]string{"a1 rpcrdma", "b2 rpcrdma", "a1 rpcrdma"}, ends); diff != "" {
		t.Error(diff)
	}
}

type onPrompt func()

func (call onPrompt) Feed(l *parse.Line) bool {
	if l.Prompt {
		call()
	}
	return false
}

func (onPrompt) Finish() {}
