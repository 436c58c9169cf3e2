// Package demo holds the facts of a real faulty run. scripts/record-demo records them anew.
package demo

import (
	_ "embed"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
)

// Notice says what the recording is.
const Notice = "This is a recording, and says nothing about this host. It is of 'diagnose /mnt/ib' between two virtual " +
	"machines with Soft-RoCE, whose switch drops jumbo frames. The checks that judge it are the real ones."

//go:embed recording.json
var recording string

// Hosts returns the recorded facts.
func Hosts() ([]*facts.Host, error) {
	b, err := bundle.Decode(strings.NewReader(recording))
	if err != nil {
		return nil, err
	}
	return b.Hosts, nil
}
