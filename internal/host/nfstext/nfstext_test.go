package nfstext

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func line(text string) facts.Source { return facts.Source{Text: text} }

// counting returns "1 2 3 ... n", so that each number tells its place.
func counting(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprint(&text, " ", i+1)
	}
	return text.String()
}

// The places are those of xprt_rdma_print_stats, enum nfs_stat_eventcounters and _print_rpc_iostats.
func TestStatsLines(t *testing.T) {
	var m facts.Mount
	for _, text := range []string{
		"events:" + counting(27), "bytes:" + counting(8), "xprt:\trdma" + counting(27), "xprt:\trdma" + counting(20), "xprt:\trdma" + counting(40),
		"READ:" + counting(9), "WRITE:" + counting(8), "GETATTR: 0 0 0 0 0 0 0 0 0",
	} {
		if !StatsLine(&m, text, facts.Source{}) {
			t.Errorf("%q was refused", text)
		}
	}
	want := facts.Counters{
		"short_reads": 23, "short_writes": 24, "direct_read_bytes": 3, "direct_write_bytes": 4, "server_read_bytes": 5, "server_write_bytes": 6,
		"READ.ops": 1, "READ.transmissions": 2, "READ.timeouts": 3, "READ.rtt_ms": 7, "READ.errors": 9,
		"WRITE.ops": 1, "WRITE.transmissions": 2, "WRITE.timeouts": 3, "WRITE.rtt_ms": 7, "WRITE.errors": 0,
		"READ.bytes_sent": 4, "READ.bytes_received": 5, "READ.queue_ms": 6, "READ.execute_ms": 8,
		"WRITE.bytes_sent": 4, "WRITE.bytes_received": 5, "WRITE.queue_ms": 6, "WRITE.execute_ms": 8,
	}
	if diff := cmp.Diff(want, m.Counters); diff != "" {
		t.Error(diff)
	}
	for name, place := range map[string]uint64{
		"connect_count": 3, "bad_xids": 8, "read_chunk_count": 11, "write_chunk_count": 12, "failed_marshal_count": 19, "bad_reply_count": 20,
		"mrs_recycled": 22, "mrs_allocated": 24, "empty_sendctx_q": 26,
	} {
		if got := m.Transports[0].Counters[name]; got != place {
			t.Errorf("%s is number %d, want %d", name, got, place)
		}
	}
	if old, future := len(m.Transports[1].Counters), len(m.Transports[2].Counters); old != 20 || future != 27 {
		t.Errorf("got %d and %d counters", old, future)
	}
	for _, text := range []string{"xprt: carrier-pigeon 1 2", "READ: 1 2 3", "Note: 1 2 3 4 5 6 7 8 9", ""} {
		if StatsLine(&m, text, facts.Source{}) {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestSplitSource(t *testing.T) {
	for source, want := range map[string][2]string{
		"nas:/a:b": {"nas", "/a:b"}, "[2001:db8::1]:/x": {"2001:db8::1", "/x"}, "nas:": {"nas", ""},
		"/dev/sda1": {}, "https://example.org/x": {}, ":/x": {}, "[::1/x": {},
	} {
		if server, export, ok := SplitSource(source); [2]string{server, export} != want || ok != (want[0] != "") {
			t.Errorf("%q: got %q, %q, %v", source, server, export, ok)
		}
	}
}

func TestUnescape(t *testing.T) {
	for text, want := range map[string]string{`a\040b\134`: `a b\`, `a\04`: `a\04`, `\999\777`: `\999\777`} {
		if got := Unescape(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestOptionsGiveVersionAndTransport(t *testing.T) {
	for options, want := range map[string]string{
		"vers=4.2,proto=rdma6,port=20049":             "4.2 rdma6 20049",
		"vers=4,minorversion=1,rdma":                  "4.1 rdma 0",
		"vers=4,rsize=32768,namlen=255,proto=tcp":     "4.0 tcp 0",
		"nfsvers=4,port=-1":                           "4  0",
		"vers=3,proto=rdma,mountproto=tcp,port=20049": "3 rdma 20049",
	} {
		var m facts.Mount
		if SetOptions(&m, Options(options)); fmt.Sprint(m.Version, " ", m.Protocol, " ", m.Port) != want {
			t.Errorf("%s: got %+v, want %s", options, m, want)
		}
	}
}

// The forms are those of exports(5).
func TestExportsLine(t *testing.T) {
	for text, want := range map[string]string{
		`/srv a(rw,sync) 10.0.0.0/8(ro) # note`: "/srv a [rw sync];/srv 10.0.0.0/8 [ro];",
		`"/my data" -ro,sync a b(rw)`:           "/my data a [ro sync];/my data b [ro sync rw];",
		`/srv a (rw)`:                           "/srv a [];/srv * [rw];",
		"/srv\t\t<world>(ro)":                   "/srv * [ro];",
		`/a\040b`:                               "/a b * [];",
		`# /srv a(rw)`:                          "",
	} {
		got := ""
		for _, e := range ExportsLine(line(text)) {
			got += fmt.Sprintf("%s %s %v;", e.Path, e.Clients, e.Options)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestChangesNeedTheSameMount(t *testing.T) {
	reading := func(age, connects, commits uint64) *facts.Mount {
		m := &facts.Mount{Age: &age}
		StatsLine(m, fmt.Sprint("xprt: rdma 0 0 ", connects), facts.Source{})
		StatsLine(m, "READ: 0 0 0 0 0 0 0 0", facts.Source{})
		StatsLine(m, fmt.Sprintf("COMMIT: %d 0 0 0 0 0 0 0", commits), facts.Source{})
		return m
	}
	later := reading(130, 5, 2)
	NoteChanges(reading(100, 1, 0), later)
	if later.ChangeSeconds != 30 || later.CounterChanges["COMMIT.ops"] != 2 || later.Transports[0].CounterChanges["connect_count"] != 4 {
		t.Errorf("got %+v", later)
	}
	anew := reading(3, 9, 0)
	if NoteChanges(reading(100, 1, 0), anew); anew.Transports[0].CounterChanges != nil {
		t.Errorf("a new mount has the changes %v", anew.Transports[0].CounterChanges)
	}
}
