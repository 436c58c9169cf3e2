package stack_test

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

func TestALoggedFaultCountsOnThePathOnly(t *testing.T) {
	t.Parallel()
	const own, sibling, other = "0000:41:00.0", "0000:41:00.1", "0000:a1:00.0"
	const cable, firmware = "port.cable/others", "adapter.firmware-failure/mlx5-heartbeat"
	tests := []struct {
		name, signature, address string
		change                   func(*facts.Host)
		counts                   bool
	}{
		{name: "the path's cable", signature: cable, address: own, counts: true},
		{name: "the cable of the card's other port", signature: cable, address: sibling},
		{name: "the firmware that both ports share", signature: firmware, address: sibling, counts: true},
		{name: "another card", signature: firmware, address: other},
		{name: "another card, by udev's name", signature: firmware, address: "ibp161s0"},
		{name: "a card that has lost its device", signature: firmware, address: "0000:c1:00.0", counts: true},
		{
			name: "another card of a server", signature: firmware, address: other, counts: true,
			change: func(h *facts.Host) { h.Server = &facts.Server{} },
		},
		{
			name: "another card under a mount with several paths", signature: firmware, address: other, counts: true,
			change: func(h *facts.Host) { h.Targets[0].Mount.Options["max_connect"] = "4" },
		},
	}
	for _, test := range tests {
		host := observeTree(t, fixture.InfiniBand().Write(t))
		host.Device(host.Targets[0].Path.Device).PCIAddress = own
		host.Interface(host.Targets[0].Path.Interfaces[0]).PCIAddress = own
		host.Devices = append(host.Devices, facts.Device{Name: "ibp161s0", PCIAddress: other})
		host.Log.Events = []facts.Event{
			{Signature: test.signature, Fields: map[string]string{"device": test.address}, Count: 1},
		}
		if test.change != nil {
			test.change(host)
		}
		counts := false
		for _, f := range doctor.Judge(host).Findings {
			logged := f.Code == "port.cable" || f.Code == "adapter.firmware-failure"
			counts = counts || logged && f.Severity != diagnosis.Info
		}
		if counts != test.counts {
			t.Errorf("%s: counts is %v, want %v", test.name, counts, test.counts)
		}
	}
}

func TestAMessageNamesTheDeviceAsUdevDoes(t *testing.T) {
	t.Parallel()
	hosts, err := parsers.Parse("dmesg", "[ 9.000000] infiniband ibp59s0: Couldn't open port 1\n")
	must(t, err)
	if got := hosts[0].Log.Events[0].Fields["device"]; got != "ibp59s0" {
		t.Errorf("got %q", got)
	}
}
