package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/demo"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/watch"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle/bundletest"
)

// secondOfANight has a port that is down from 10 to 15, and the demo's fault from 40 to 45.
func secondOfANight(t *testing.T, second int) *facts.Host {
	t.Helper()
	hosts, err := demo.Default.Hosts()
	if err != nil {
		t.Fatal(err)
	}
	host := hosts[0]
	host.Name = "zanzibar"
	host.Run.Started.Wall = time.Date(2026, 3, 20, 2, 10, second, 0, time.UTC)
	if second < 40 || second >= 45 {
		host.Targets[0].Probe, host.Targets[0].Verification, host.Log = nil, nil, facts.Log{}
		host.Run.Passive, host.Run.Watched = true, true
		host.Devices[0].Ports[0].CounterChanges = nil
	}
	if second >= 10 && second < 15 {
		host.Devices[0].Ports[0].State = facts.PortDown
	}
	return host
}

func TestTheBundleOfARunningWatchTellsItsStory(t *testing.T) {
	for _, hide := range []bool{false, true} {
		cmd := newVersionCommand()
		cmd.ResetFlags()
		cmd.SetContext(t.Context())
		cmd.SetOut(io.Discard)
		cmd.SetErr(io.Discard)
		w := &watcher{cmd: cmd, out: addOutputFlags(cmd), evidence: addEvidenceFlags(cmd), watch: watch.New()}
		w.evidence.offline, w.evidence.hide = true, hide
		name := filepath.Join(t.TempDir(), "night.tar.gz")
		if err := cmd.Flags().Set("save", name); err != nil {
			t.Fatal(err)
		}
		if err := w.evidence.prepare(t.Context()); err != nil {
			t.Fatal(err)
		}
		for second := 0; second < 60; second += 5 {
			w.take(secondOfANight(t, second))
		}

		archive, _ := os.ReadFile(name)
		saved, err := bundle.Read(bytes.NewReader(archive))
		if err != nil {
			t.Fatal(err)
		}
		retold := doctor.Judge(saved.Hosts...).Incidents
		var got []string
		for _, in := range retold {
			got = append(got, in.Start.Wall.Format("05-")+in.End.Wall.Format("05 ")+in.Code)
		}
		if diff := cmp.Diff([]string{"10-15 port.down", "40-45 network.path-mtu"}, got); diff != "" {
			t.Errorf("incidents (-want +got):\n%s", diff)
		}
		if diff := cmp.Diff(doctor.Judge(w.watch.Facts()).Incidents, retold); diff != "" {
			t.Errorf("the bundle tells another story (-watch +bundle):\n%s", diff)
		}
		if hide {
			bundletest.WantNone(t, bundletest.Unpack(t, name), "zanzibar", "192.0.2.1", "/mnt/ib")
		}
	}
}
