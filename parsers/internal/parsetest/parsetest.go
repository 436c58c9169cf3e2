// Package parsetest runs parsers over a string, for their tests.
package parsetest

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/stream"
)

// Input is the name that the text has in sources.
const Input = "input"

// Hosts returns the hosts of which the formats learnt something.
func Hosts(t testing.TB, text string, formats ...parse.Format) []*facts.Host {
	t.Helper()
	s := stream.New(formats)
	if err := s.Read(Input, "", strings.NewReader(text)); err != nil {
		t.Fatal(err)
	}
	return s.Finish()
}

// Host is Hosts for text about exactly one host.
func Host(t testing.TB, text string, formats ...parse.Format) *facts.Host {
	t.Helper()
	hosts := Hosts(t, text, formats...)
	if len(hosts) != 1 {
		t.Fatalf("got facts about %d hosts, want 1", len(hosts))
	}
	return hosts[0]
}

// Fuzz checks that no text makes the formats panic.
func Fuzz(f *testing.F, seeds []string, formats ...parse.Format) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		s := stream.New(formats)
		_ = s.Read(Input, "", strings.NewReader(text)) // A refusal is a good answer too.
		s.Finish()
	})
}
