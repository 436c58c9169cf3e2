package signature

import (
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
)

func TestRequiredLiterals(t *testing.T) {
	for pattern, want := range map[string][]string{
		`\w+ heartbeat \d+`:            {" heartbeat "},
		`[Ll]ink wobbles`:              {"Link wobbles", "link wobbles"},
		`irisc \d+|irqvector \d+`:      {"irisc ", "irqvector "},
		`(?:qedr|hfi1).* failed`:       {"hfi1", "qedr"},
		`optional(?: queue)? \d+ gone`: {"optional ", "optional queue "},
		`heartbeat|\d+`:                nil,
		`(?i)heartbeat`:                nil,
	} {
		re, _ := syntax.Parse(pattern, syntax.Perl)
		if got := slices.Sorted(slices.Values(requiredLiterals(re))); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

// A keyword that most lines of a large log have would make every one of them run through patterns.
func TestNoKeywordIsCommon(t *testing.T) {
	const common = `RPC:       rpcrdma_event_process: event rep (null) status 0 opcode 8 length 0
RPC:    12 call_status (status 112)
systemd[1]: job.service: Failed with result 'timeout'. Error: connection refused, file not found, port disabled`
	for _, s := range NewCatalogue(nil).Signatures {
		for _, word := range s.keywords {
			if strings.Contains(common, word) {
				t.Errorf("%s is found by %q; make each of its alternatives more specific, or split it", s.ID, word)
			}
		}
	}
}
