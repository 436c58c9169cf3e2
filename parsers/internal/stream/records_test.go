package stream_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parsetest"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/records"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/stream"
)

type onLine func(*parse.Line)

func (call onLine) Feed(l *parse.Line) bool {
	call(l)
	return false
}

func (onLine) Finish() {}

// messages describes each line with "rpcrdma" as "number host|program|boot|time|text".
func messages(t *testing.T, text string) []string {
	t.Helper()
	var got []string
	parsetest.Hosts(t, text, parse.Format{Keywords: []string{"rpcrdma"}, New: func(h *facts.Host) parse.Parser {
		return onLine(func(l *parse.Line) {
			if !l.Prompt {
				at := l.At().Wall.UTC().Format("2006 15:04:05.999")
				got = append(got, fmt.Sprintf("%d %s|%s|%s|%s|%s", l.Number, h.Name, l.Program, l.Stamp.Boot, at, l.Text))
			}
		})
	}})
	return got
}

// 1709633472 is 2024-03-05 10:11:12 UTC.
var exports = map[string]struct {
	text string
	want []string
}{
	"verbose between prompts": {
		"[root@n1 ~]# journalctl -o verbose\n-- Logs begin at noon. --\n" +
			"Tue 2024-03-05 10:11:12.500000 CET [s=1;i=2;b=b00;m=f4240]\n    _HOSTNAME=n2\n    MESSAGE=rpcrdma: a\n" +
			"            rpcrdma: b\n    SYSLOG_IDENTIFIER=kernel\n[root@n1 ~]# dmesg\nrpcrdma: c\n",
		[]string{
			"5 n2|kernel|b00|2024 10:11:12.5|rpcrdma: a", "5 n2|kernel|b00|2024 10:11:12.5|rpcrdma: b",
			"9 n1|||0001 00:00:00|rpcrdma: c",
		},
	},
	"export with a binary field": {
		"__CURSOR=s=1\n__REALTIME_TIMESTAMP=1709633472000000\n_BOOT_ID=b00\n" +
			"MESSAGE\n\x0b\x00\x00\x00\x00\x00\x00\x00rpcrdma: a\n\n_HOSTNAME=n1\n\n__CURSOR=s=2\nMESSAGE=rpcrdma: b\n",
		[]string{"4 n1||b00|2024 10:11:12|rpcrdma: a", "10 |||0001 00:00:00|rpcrdma: b"},
	},
	"json": {
		`{"__CURSOR":"s","_BOOT_ID":"b00","_HOSTNAME":"n1","MESSAGE":"rpcrdma: a"}`,
		[]string{"1 n1||b00|0001 00:00:00|rpcrdma: a"},
	},
	"json-pretty": {
		"{\n\t\"MESSAGE\" : [ 114, 112, 99, 114, 100, 109, 97 ],\n\t\"_HOSTNAME\" : \"n1\"\n}\nrpcrdma: b\n",
		[]string{"2 n1|||0001 00:00:00|rpcrdma", "5 |||0001 00:00:00|rpcrdma: b"},
	},
	"Elastic's answer, newest first": {
		`{"took":1,"hits":{"hits":[{"_source":{"@timestamp":"2024-03-05T10:11:13Z","host":{"name":"n1"},` +
			`"message":"rpcrdma: b"},"sort":[1]},{"fields":{"@timestamp":["2024-03-05T10:11:12Z"],` +
			`"host.name":["n1"],"message":["rpcrdma: a"]}}]}}`,
		[]string{"1 n1|||2024 10:11:12|rpcrdma: a", "1 n1|||2024 10:11:13|rpcrdma: b"},
	},
	"Loki's answer": {
		`{"data":{"result":[{"stream":{"host":"n1"},"values":[["1709633472000000000","rpcrdma: a"]]},` +
			`{"stream":{"instance":"n2:9080"},"values":[["1709633473000000000","rpcrdma: b"]]}]}}`,
		[]string{"1 n1|||2024 10:11:12|rpcrdma: a", "1 n2|||2024 10:11:13|rpcrdma: b"},
	},
	"Splunk, with syslog from a collector": {
		`{"result":{"_raw":"Mar  5 11:11:12 n1 kernel: rpcrdma: a","_time":"2024-03-05 10:11:12.000 UTC","host":"c"}}`,
		[]string{"1 n1|kernel||2024 10:11:12|rpcrdma: a"},
	},
	"a damaged line": {
		`{"host":"n1","message":"rpcrdma: a"}` + "\n" + `{"message":"rpcrdma` + "\n" + `{"host":"n2","log":"rpcrdma: c"}`,
		[]string{
			"1 n1|||0001 00:00:00|rpcrdma: a", `2 |||0001 00:00:00|{"message":"rpcrdma`, "3 n2|||0001 00:00:00|rpcrdma: c",
		},
	},
	"Kibana's CSV, saved by a spreadsheet": {
		"\ufeff@timestamp;host.name;message\r\n\"Mar 5, 2024 @ 10:11:13.000\";n1;\"rpcrdma: b; \"\"c\"\"\"\r\n" +
			"Mar 5, 2024 @ 10:11:12.000;n1;rpcrdma: a\r\n",
		[]string{"3 n1|||2024 10:11:12|rpcrdma: a", `2 n1|||2024 10:11:13|rpcrdma: b; "c"`},
	},
	"a comma too many":    {`{"host":"n1","message":"rpcrdma: a",}`, []string{"1 n1|||0001 00:00:00|rpcrdma: a"}},
	"blanks after commas": {"host, message\nn1, \"rpcrdma: a, b\"", []string{"2 n1|||0001 00:00:00|rpcrdma: a, b"}},
	"Grafana's CSV": {
		"labels,Time,Line\n" + `"{""host"":""n1""}",1709633472000,rpcrdma: a`,
		[]string{"2 n1|||2024 10:11:12|rpcrdma: a"},
	},
	"Grafana's text": {
		"1709633472000\t2024-03-05T10:11:12.000Z\trpcrdma: a\n", []string{"1 |||2024 10:11:12|rpcrdma: a"},
	},
	"JSON that is no log": {`{"module": "rpcrdma"}`, []string{`1 |||0001 00:00:00|{"module": "rpcrdma"}`}},
	"a log in one string": {
		`{'log': 'x\r\n[ 1.5] rpcrdma: a\r\n[ 2.5] other\n'}`, []string{"1 |kernel||0001 00:00:00|rpcrdma: a"},
	},
}

func TestRecords(t *testing.T) {
	for name, c := range exports {
		if diff := cmp.Diff(c.want, messages(t, c.text)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestALargeExportOnOneLine(t *testing.T) {
	const count = 20_000
	record := `{"host":"n1","line":"rpcrdma: one of many lines that make a megabyte"}`
	if got := messages(t, "["+strings.Repeat(record+",", count-1)+record+"]"); len(got) != count {
		t.Errorf("got %d messages, want %d", len(got), count)
	}
}

func TestALongRecordIsRefused(t *testing.T) {
	for _, start := range []string{`[{"host":"n1","line":"a"},{"line":"`, "host,message\nn1,\"", "__CURSOR=s\nMESSAGE="} {
		err := stream.New(nil).Read("input", "", strings.NewReader(start+strings.Repeat("a", 2*records.MaxRecord)))
		if !errors.Is(err, records.ErrLongRecord) {
			t.Errorf("%q: got %v", start, err)
		}
	}
}

func TestAReadErrorAmongRecordsIsReported(t *testing.T) {
	for name, c := range exports {
		err := stream.New(nil).Read("input", "", iotest.TimeoutReader(strings.NewReader(c.text)))
		if !errors.Is(err, iotest.ErrTimeout) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzRecords(f *testing.F) {
	var seeds []string
	for _, c := range exports {
		seeds = append(seeds, c.text)
	}
	parsetest.Fuzz(f, seeds, recording)
}
