// Package demo holds the facts of real faulty runs. scripts/record-demo records them anew.
package demo

import (
	"embed"
	"fmt"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
)

// Recording is one run of the program in the lab.
type Recording struct {
	Name string
	// Command is what was run, and Fault what was wrong.
	Command, Fault string
}

// Default is the recording that is shown when none is named.
var Default = Recording{"broken-path", "diagnose /mnt/ib", "a switch drops jumbo frames"}

// Recordings lists them all.
var Recordings = []Recording{
	Default,
	{"slow-disk", "diagnose /mnt/ib --file /mnt/ib/big", "the server's disk takes 80 ms for each request"},
	{"outage", "watch /mnt/ib", "the client's cable is pulled for a while, with the clocks set to night"},
	{"bad-hop", "path /mnt/ib", "the link between two routers drops jumbo frames"},
	{"firewall", "diagnose 192.0.2.1:/export", "the client's own firewall drops the server's answers"},
	{"dead-rail", "diagnose /mnt/ib", "one of the server's two addresses answers nothing"},
}

//go:embed recordings
var files embed.FS

// Find returns the recording of that name.
func Find(name string) (Recording, bool) {
	at := slices.IndexFunc(Recordings, func(r Recording) bool { return r.Name == name })
	if at < 0 {
		return Recording{}, false
	}
	return Recordings[at], true
}

// Notice says what the recording is.
func (r Recording) Notice() string {
	return fmt.Sprintf("This is a recording, and says nothing about this host. It is of '%s' between two virtual "+
		"machines with Soft-RoCE, where %s. The checks that judge it are the real ones.", r.Command, r.Fault)
}

// Hosts returns the recorded facts.
func (r Recording) Hosts() ([]*facts.Host, error) {
	file, err := files.Open("recordings/" + r.Name + ".json.gz")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	document, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	b, err := bundle.Decode(document)
	if err != nil {
		return nil, err
	}
	return b.Hosts, nil
}
