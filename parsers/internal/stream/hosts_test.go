package stream_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/stream"
)

func TestHosts(t *testing.T) {
	const rule = "---------------\n"
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"a name is no role": {"root@webserver3:~# ls\n", []string{"webserver3/ 1 ls|ls"}},
		"ssh": {
			"me@a1:~$ ssh -p 22 -t root@b2 'sudo dmesg'\nrpcrdma: b\n$ ls\n",
			[]string{"a1/ 3 ls|ls", "b2/ 1 dmesg|sudo dmesg", "b2/ 2 dmesg|rpcrdma: b"},
		},
		"an ssh session": {"$ ssh b2\n$ ls\n", []string{"b2/ 2 ls|ls"}},
		"clush -b": {
			"$ clush -bw n[1-3] dmesg\n" + rule + "n[1-2] (2)\n" + rule + "rpcrdma: a\n$ ls\n",
			[]string{
				"/ 1 clush|clush -bw n[1-3] dmesg", "/ 6 ls|ls",
				"n1/ 5 dmesg|dmesg", "n1/ 5 dmesg|rpcrdma: a", "n2/ 5 dmesg|dmesg", "n2/ 5 dmesg|rpcrdma: a",
			},
		},
		"a rule is no wrapped rest": {
			"[  500.100000] rpcrdma: a line that is long enough to be wrapped\n" + rule + "n2\n" + rule + "rpcrdma: b\n",
			[]string{"/ 1 |rpcrdma: a line that is long enough to be wrapped", "n2/ 5 |rpcrdma: b"},
		},
		"an underlined word": {rule + "Summary\n" + rule + "rpcrdma: a\n", []string{"/ 4 |rpcrdma: a"}},
		"clush -L":           {"n[1-2]: [ 1.5] rpcrdma: a\n", []string{"n1/ 1 |rpcrdma: a", "n2/ 1 |rpcrdma: a"}},
		"ansible": {
			"alpha | CHANGED | rc=0 >>\nrpcrdma: a\nbeta | FAILED | rc=1 | (stdout) rpcrdma: b\\nother\n",
			[]string{"alpha/ 2 |rpcrdma: a", "beta/ 3 |rpcrdma: b"},
		},
		"ansible-playbook": {
			`ok: [n1] => {
    "out.stdout_lines": [
        "rpcrdma: a"
    ]
}
fatal: [n2]: FAILED! => {"changed": true, "stderr": "x\nrpcrdma: b", "stderr_lines": ["x", "rpcrdma: b"]}
ok: [n3] => {
    "stdout": "rpcrdma: c",
    "stdout_lines": [
        "rpcrdma: c"
`,
			[]string{"n1/ 3 |rpcrdma: a", "n2/ 6 |rpcrdma: b", "n3/ 8 |rpcrdma: c"},
		},
	} {
		if diff := cmp.Diff(c.want, fed(t, c.text)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestRangesCannotMultiplyTheWorkWithoutEnd(t *testing.T) {
	text := "---------------\nn[1-4000]\n---------------\n" + strings.Repeat("rpcrdma\n", 2000)
	idle := parse.Format{Keywords: []string{"rpcrdma"}, New: func(*facts.Host) parse.Parser {
		return onPrompt(func() {})
	}}
	err := stream.New([]parse.Format{idle}).Read("input", "", strings.NewReader(text))
	if !errors.Is(err, stream.ErrTooManyRepeats) {
		t.Errorf("got %v", err)
	}
}

func TestHostsOfFiles(t *testing.T) {
	for paths, want := range map[string][]string{
		"dmesg.txt messages-20260101.gz ibstat.txt":        {"/"},
		"node1.dmesg ibstat.txt":                           {"/"},
		"dmesg1.txt dmesg2.txt dmesg-3.txt":                {"/"},
		"mlx5_0.txt mlx5_1.txt ens1f0.txt ib0.txt":         {"/"},
		"before/dmesg after/dmesg":                         {"/"},
		"nfs3.log nfs4.log":                                {"/"},
		"client.txt server-dmesg.txt":                      {"client/client", "server/server"},
		"logs/n1.dmesg logs/n2.dmesg logs/n1_ibstat.txt":   {"n1/", "n2/"},
		"a.tar:gpu-01/var/log/messages.1 gpu-02.tgz:dmesg": {"gpu-01/", "gpu-02/"},
		"dmesg-nfs1-2026-01-01.txt webserver3.example.log": {"nfs1/", "webserver3/"},
		"192.0.2.1.log 192.0.2.2/dmesg":                    {"192.0.2.1/", "192.0.2.2/"},
	} {
		s := stream.New([]parse.Format{recording})
		for path := range strings.FieldsSeq(paths) {
			if err := s.ReadFile(path, strings.NewReader("rpcrdma: a\n")); err != nil {
				t.Fatal(err)
			}
		}
		var got []string
		for _, h := range s.Finish() {
			got = append(got, h.Name+"/"+string(h.Role))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", paths, diff)
		}
	}
}
